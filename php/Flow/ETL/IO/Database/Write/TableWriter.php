<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Write;

use Closure;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\Sql\Binding;
use Flow\ETL\IO\Database\Sql\Connection;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Sql\MySqlSession;
use Flow\ETL\IO\Database\Sql\Session;
use Flow\ETL\Values\Rows;
use Flow\Types\Type\Logical\DateTimeType;
use Generator;

/**
 * Sends batches to a table, many rows in each statement. It keeps what it learns of the table, and its
 * statements, so it must not outlive the transaction.
 *
 * @internal
 */
final class TableWriter
{
    /** Longer statements are no faster, and SQL Server takes no more rows than this. */
    private const MOST_ROWS = 1000;

    /** The driver and the server each hold a statement whole, and more than once. */
    private const MOST_BYTES = 8 << 20;

    /** What the protocol and the SQL add to a value, at most, apart from names. */
    private const CELL_BYTES = 32;

    /** The full one, the rest of a batch, and some that a repeated key has cut short. */
    private const KEPT_STATEMENTS = 4;

    private ?Target $target = null;

    private ?int $parameterLimit = null;

    private ?int $byteLimit = null;

    /** @var array<int, Closure(list<list<mixed>>, int): void> by their rows, the last used last */
    private array $statements = [];

    public function __construct(
        private readonly Connection $connection,
        private readonly string $table,
        private readonly Operation $operation,
    ) {}

    public function write(Rows $rows): void
    {
        Session::around($this->connection, fn(): mixed => $this->inSession($rows), writes: true);
    }

    private function inSession(Rows $rows): void
    {
        // One loader may stand at several places of a frame.
        if ($this->target === null || !$this->target->schema->isSame($rows->schema())) {
            [$this->target, $this->statements] = [new Target($this->connection, $this->table, $rows->schema()), []];
        }

        $target = $this->target;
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
        $bound = array_map(static fn(string $name): array => $bindings->of($name, $rows->column($name)), $names);
        /** @var non-empty-list<list<mixed>> $columns */
        $columns = array_column($bound, 0);
        /** @var non-empty-list<Binding> $types */
        $types = array_column($bound, 1);

        foreach ($this->runs($names, $columns, $types, $target) as $start => $count) {
            $statement = $this->statements[$count] ?? $this->connection->prepare(
                $this->operation->sql($target, $names, $count),
                $types,
                $count,
            );
            unset($this->statements[$count]);
            $this->statements = array_slice($this->statements, 1 - self::KEPT_STATEMENTS, preserve_keys: true)
            + [$count => $statement];
            $statement($columns, $start);
        }
    }

    /**
     * @param non-empty-list<string> $names
     * @param non-empty-list<list<mixed>> $columns
     * @param list<Binding> $types
     *
     * @return Generator<int, int> the start and the number of each statement's rows
     */
    private function runs(array $names, array $columns, array $types, Target $target): Generator
    {
        $this->parameterLimit ??= $this->connection->parameterLimit();
        $this->byteLimit ??= $this->connection->byteLimit();
        $byteLimit = $this->byteLimit;
        $mostRows = $this->operation->takesManyRows($target)
            ? max(1, min(self::MOST_ROWS, intdiv($this->parameterLimit, count($names))))
            : 1;
        $mostBytes = min(self::MOST_BYTES, intdiv($byteLimit, 2));
        $count = count($columns[0]);
        $overhead = (count($names) * (self::CELL_BYTES + strlen($target->table))) + strlen(implode('', $names));
        /** @var array<list<?string>> $texts */
        $texts = array_intersect_key($columns, array_filter(
            $types,
            static fn(Binding $type): bool => $type === Binding::Text || $type === Binding::Bytes,
        ));
        /** @var array<list<scalar|null>> $keys */
        $keys = array_intersect_key($columns, array_intersect($names, $this->operation->keys($target)));

        // Most batches are far from any limit but that of the rows, and need no look at each.
        if ($keys === [] && self::fit($texts, $mostBytes - ($count * $overhead))) {
            for ($start = 0; $start < $count; $start += $mostRows) {
                yield $start => min($mostRows, $count - $start);
            }

            return;
        }

        $sizes = array_fill(0, $count, $overhead);

        foreach ($texts as $cells) {
            foreach ($cells as $row => $text) {
                $sizes[$row] += \strlen($text ?? '');
            }
        }

        [$start, $seen, $bytes] = [0, [], 0];

        foreach ($sizes as $row => $size) {
            // The server would answer by closing the connection.
            if ($size > $byteLimit) {
                throw DatabaseException::rowTooLarge($target->table, $size, $byteLimit);
            }

            // Keys that only look alike here cost a statement, and no more.
            $key = $keys === [] ? $row : implode("\0", array_column($keys, $row));

            if (
                $row > $start
                && (($row - $start) === $mostRows || ($bytes + $size) > $mostBytes || isset($seen[$key]))
            ) {
                yield $start => $row - $start;
                [$start, $seen, $bytes] = [$row, [], 0];
            }

            $seen[$key] = true;
            $bytes += $size;
        }

        if ($start < $count) {
            yield $start => $count - $start;
        }
    }

    /** @param array<list<?string>> $texts */
    private static function fit(array $texts, int $bytes): bool
    {
        foreach ($texts as $cells) {
            $bytes -= strlen(implode('', $cells));
        }

        return $bytes >= 0;
    }
}
