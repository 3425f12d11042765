<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PDO\IO;

use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\IO\Database\Sql\Session;
use Flow\ETL\IO\Database\Write\SqlTypes;
use Flow\ETL\IO\Database\Write\Target;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use PDOException;

/**
 * Makes the table that a write needs, or checks it.
 *
 * @internal
 */
final class TableSetup
{
    /** What an index of MySQL holds, in characters of four bytes, with room for some numbers. */
    private const INDEXED_CHARACTERS = 750;

    private readonly Target $target;

    public function __construct(
        private readonly PdoConnection $connection,
        string $table,
        Schema $schema,
    ) {
        $this->target = new Target($connection, $table, $schema);
    }

    /**
     * @param list<string> $primary
     * @param list<string> $unique
     */
    public function createIfMissing(array $primary, array $unique): void
    {
        $keys = array_unique([...$primary, ...$unique]);
        [$target, $connection] = [$this->target, $this->connection];

        if ($this->exists()) {
            return;
        }

        if ($target->engine === Engine::MySql && $connection->isInTransaction()) {
            throw new DatabaseException(
                "Creating {$target->table} would make MySQL commit the open transaction. Create the table before that begins.",
            );
        }

        $parts = array_map(
            // Nulls that these rows lack may come with the next.
            static fn(Definition $column): string => (
                $target->quote($column->name())
                . ' '
                . (
                    in_array($column->name(), $keys, true)
                        ? SqlTypes::of(
                            $column->type(),
                            $target->engine,
                            min(255, intdiv(self::INDEXED_CHARACTERS, count($keys))),
                        ) . ' NOT NULL'
                        : SqlTypes::of($column->type(), $target->engine, null)
                )
            ),
            $target->schema->all(),
        );
        $sql = sprintf(
            'CREATE TABLE IF NOT EXISTS %s (%s%s%s)%s',
            $target->table,
            implode(', ', $parts),
            $primary === [] ? '' : ", PRIMARY KEY ({$target->each($primary)})",
            $unique === [] || $unique === $primary ? '' : ", UNIQUE ({$target->each($unique)})",
            $target->engine === Engine::MySql
                ? " ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE {$this->collation()}"
                : '',
        );

        Session::around($connection, static fn(): mixed => $connection->execute($sql), writes: true);
    }

    /**
     * Without one, the other databases refuse an upsert, and MySQL would add every row again.
     *
     * @param list<string> $keys
     */
    public function requireUniqueInMySql(array $keys): void
    {
        $indexes = [];

        /** @var array{Key_name: string, Column_name: ?string, Non_unique: int|string, Sub_part: mixed} $part */
        foreach ((new Query($this->connection, "SHOW INDEX FROM {$this->target->table}"))->records() as $part) {
            if ((int) $part['Non_unique'] === 0) {
                $indexes[$part['Key_name']][] = mb_strtolower($part['Column_name'] ?? '');
            }
        }

        $wanted = array_map(mb_strtolower(...), $keys);

        foreach ($indexes as $columns) {
            if (array_diff($columns, $wanted) === [] && array_diff($wanted, $columns) === []) {
                return;
            }
        }

        throw new DatabaseException(sprintf(
            '%s has no primary key or unique index on just (%s), so no row would conflict. Add one, or name other keys.',
            $this->target->table,
            implode(', ', $keys),
        ));
    }

    /** `IF NOT EXISTS` alone needs the right to create tables, and commits in MySQL. */
    private function exists(): bool
    {
        $connection = $this->connection;

        try {
            (new Query(
                $connection,
                $this->target->engine === Engine::MySql
                    ? "SHOW COLUMNS FROM {$this->target->table}"
                    : "SELECT 1 FROM {$this->target->table} LIMIT 0",
            ))->records();

            return true;
        } catch (PDOException) {
            return false;
        }
    }

    /** One under which keys differ as in the other databases: by letter case, accents and trailing spaces too. */
    private function collation(): string
    {
        $known = $this->connection->fetchAll(
            "SHOW COLLATION WHERE `Collation` IN ('utf8mb4_nopad_bin', 'utf8mb4_0900_bin')",
            byName: false,
        );

        return (string) ($known[0][0] ?? 'utf8mb4_bin');
    }
}
