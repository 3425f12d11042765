<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Loader;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\ParameterType;
use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\DatabaseLoader;
use Flow\ETL\IO\Database\PostgresArray;
use Flow\ETL\IO\Database\SharedTransaction;
use Flow\ETL\IO\Database\SqlText;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Rows;
use Flow\Types\Type\Logical\ListType;
use Generator;
use Throwable;

/** Inserts, updates or deletes rows, many in each statement. Outside a transaction, each batch is committed whole. */
final class DbalLoader implements DatabaseLoader
{
    /** Longer statements are no faster, and SQL Server takes no more rows than this. */
    private const MOST_ROWS = 1000;

    private readonly SharedTransaction $transaction;

    private ?Target $target = null;

    /** @internal */
    public function __construct(
        private readonly Connection $connection,
        private readonly string $table,
        private readonly Operation $operation,
    ) {
        $this->transaction = ConnectionTransactions::shared($connection);
    }

    /** @internal */
    public function transaction(): SharedTransaction
    {
        return $this->transaction;
    }

    public function load(Rows $rows, Backend $backend): void
    {
        $this->transaction->join($this);

        try {
            $this->write($rows, $this->target ??= new Target($this->connection, $this->table));
        } catch (Throwable $failure) {
            $this->transaction->fail($this);

            throw $failure;
        }

        $this->transaction->succeed($this);
    }

    private function write(Rows $rows, Target $target): void
    {
        $names = $this->operation->columns($rows->schema());

        if ($names === []) {
            throw new InvalidArgumentException("Rows without columns cannot be written to {$target->table}.");
        }

        $columns = array_map(fn(string $name): array => $this->bound($name, $rows->column($name), $target), $names);
        $most = $this->operation->takesManyRows($target)
            ? min(self::MOST_ROWS, intdiv($target->parameterLimit, count($names)))
            : 1;
        $statements = [];

        foreach ($this->runs($rows, max(1, $most)) as $start => $end) {
            $count = $end - $start;
            $statements[$count] ??= $this->connection->prepare($this->operation->sql($target, $names, $count));
            $statement = $statements[$count];

            for ($row = $start, $position = 1; $row < $end; $row++) {
                foreach ($columns as [$values, $type]) {
                    $statement->bindValue(
                        $position++,
                        $values[$row],
                        $values[$row] === null ? ParameterType::NULL : $type,
                    );
                }
            }

            $statement->executeStatement();
        }
    }

    /** @return Generator<int, int> the start and the end of each statement's rows */
    private function runs(Rows $rows, int $most): Generator
    {
        $keys = array_map(
            static fn(string $name): array => $rows->column($name)->physicals(),
            array_intersect($this->operation->keys(), $rows->schema()->names()),
        );
        $seen = [];

        for ($start = 0, $row = 0, $count = $rows->count(); $row < $count; $row++) {
            $key = $keys === [] ? $row : serialize(array_column($keys, $row));

            if (($row - $start) === $most || isset($seen[$key])) {
                yield $start => $row;
                [$start, $seen] = [$row, []];
            }

            $seen[$key] = true;
        }

        if ($start < $count) {
            yield $start => $count;
        }
    }

    /** @return array{list<mixed>, int} the values, and the ParameterType that they are bound as */
    private function bound(string $name, Column $column, Target $target): array
    {
        [$type, $physicals] = [$column->type(), $column->physicals()];
        $bound = match (ColumnKind::of($type)) {
            ColumnKind::Integer => ParameterType::INTEGER,
            // DBAL's pgsql driver sends false as the empty string, so PostgreSQL gets the word.
            ColumnKind::Boolean => $target->engine === Engine::PostgreSql ? null : ParameterType::BOOLEAN,
            ColumnKind::Binary => ParameterType::LARGE_OBJECT,
            default => null,
        };

        if ($bound !== null) {
            return [$physicals, $bound];
        }

        if ($target->engine !== Engine::PostgreSql) {
            return [SqlText::column($type, $physicals, utc: ''), ParameterType::STRING];
        }

        $isArray =
            $type instanceof ListType
            && in_array($name, $this->connection->fetchFirstColumn(sprintf(PostgresArray::COLUMNS, '?'), [
                $target->table,
            ]), true);
        $texts = $isArray ? PostgresArray::column($type, $physicals) : SqlText::column($type, $physicals);

        // The driver would silently drop the rest of the text.
        return (
            str_contains(implode('', $texts), "\0")
                ? throw DatabaseException::zeroByte($name)
                : [$texts, ParameterType::STRING]
        );
    }
}
