<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Loader;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\ParameterType;
use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Flow\ETL\Adapter\Doctrine\IO\Session\MySqlSession;
use Flow\ETL\Adapter\Doctrine\IO\Session\Session;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\DatabaseLoader;
use Flow\ETL\IO\Database\SharedTransaction;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Value\Floats;
use Generator;
use Throwable;

/** Inserts, updates or deletes rows, many in each statement. Outside a transaction, each batch is committed whole. */
final class DbalLoader implements DatabaseLoader
{
    /** Longer statements are no faster, and SQL Server takes no more rows than this. */
    private const MOST_ROWS = 1000;

    /** The driver and the server each hold a statement whole, and more than once. */
    private const MOST_BYTES = 8 << 20;

    /** What the protocol and the SQL add to a value, at most, apart from names. */
    private const CELL_BYTES = 32;

    private readonly SharedTransaction $transaction;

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
            Session::around($this->connection, fn(): mixed => $this->write($rows), writes: true);
        } catch (Throwable $failure) {
            $this->transaction->fail($this);

            throw $failure;
        }

        $this->transaction->succeed($this);
    }

    private function write(Rows $rows): void
    {
        $target = new Target($this->connection, $this->table, $rows->schema());
        $names = $this->operation->columns($rows->schema());

        if ($names === []) {
            throw new InvalidArgumentException("Rows without columns cannot be written to {$target->table}.");
        }

        $instants = array_filter(
            $target->engine === Engine::MySql ? $names : [],
            static fn(string $name): bool => (
                $rows->column($name)->type() instanceof DateTimeType
                && $target->affinity($name) === Affinity::Instant
            ),
        );
        $send = fn(int $offset): mixed => $this->send($rows, $names, $target, $offset);

        $instants === [] ? $send(0) : MySqlSession::atFixedOffset($this->connection, $send);
    }

    /**
     * @param non-empty-list<string> $names
     * @param int $offset of MySQL's session, in seconds east of UTC
     */
    private function send(Rows $rows, array $names, Target $target, int $offset): void
    {
        $bindings = new Bindings($target, $this->operation->matched($rows->schema()), $offset);
        $columns = array_map(static fn(string $name): array => $bindings->of($name, $rows->column($name)), $names);
        $statements = [];

        foreach ($this->runs($rows, $names, $columns, $target) as $start => $end) {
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

    /**
     * @param non-empty-list<string> $names
     * @param list<array{list<mixed>, int}> $columns as Bindings gives them
     *
     * @return Generator<int, int> the start and the end of each statement's rows
     */
    private function runs(Rows $rows, array $names, array $columns, Target $target): Generator
    {
        $mostRows = $this->operation->takesManyRows($target)
            ? max(1, min(self::MOST_ROWS, intdiv($target->engine->parameterLimit($this->connection), count($names))))
            : 1;
        $byteLimit = $target->engine->byteLimit($this->connection);
        $mostBytes = min(self::MOST_BYTES, intdiv($byteLimit, 2));
        $overhead = (count($names) * (self::CELL_BYTES + strlen($target->table))) + strlen(implode('', $names));
        $keys = array_map(
            static fn(string $name): array => $rows->column($name)->physicals(),
            array_intersect($this->operation->keys(), $rows->schema()->names()),
        );
        [$seen, $bytes] = [[], 0];

        for ($start = 0, $row = 0, $count = $rows->count(); $row < $count; $row++) {
            $key = $keys === [] ? $row : Floats::unrounded(static fn(): string => serialize(array_column($keys, $row)));
            $size = $overhead;

            foreach ($columns as [$values]) {
                $size += is_string($values[$row]) ? strlen($values[$row]) : 0;
            }

            // The server would answer by closing the connection.
            if ($size > $byteLimit) {
                throw DatabaseException::rowTooLarge($target->table, $size, $byteLimit);
            }

            if (
                $row > $start
                && (($row - $start) === $mostRows || ($bytes + $size) > $mostBytes || isset($seen[$key]))
            ) {
                yield $start => $row;
                [$start, $seen, $bytes] = [$row, [], 0];
            }

            $seen[$key] = true;
            $bytes += $size;
        }

        if ($start < $count) {
            yield $start => $count;
        }
    }
}
