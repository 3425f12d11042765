<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Closure;
use Flow\ETL\Values\Column\Column;
use Flow\Types\Type\Logical\ListType;

/**
 * The columns of a table that decide how a value is spelled, and those of its keys.
 *
 * @internal
 */
final class PostgresTable
{
    private const COLUMNS = <<<'SQL'
        SELECT attname, CASE WHEN typcategory = 'A' THEN typdelim::text END AS delimiter
        FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_type ON pg_type.oid = atttypid
        WHERE attrelid = pg_catalog.to_regclass(%s)
            AND (typcategory = 'A' OR 'date'::regtype IN (atttypid, typbasetype))
        SQL;

    private const KEYS = <<<'SQL'
        SELECT conname, attname
        FROM pg_catalog.pg_constraint JOIN pg_catalog.pg_attribute ON attrelid = conrelid AND attnum = ANY(conkey)
        WHERE conrelid = pg_catalog.to_regclass(%s)
        SQL;

    /** @var ?list<array<array-key, mixed>> */
    private ?array $keys = null;

    /** @var ?array<array-key, ?string> the delimiter of each array column, and null for each date column */
    private ?array $columns = null;

    /**
     * @param string $placeholder as the driver writes the first
     * @param Closure(string, list<string>): list<array<array-key, mixed>> $fetch
     */
    public function __construct(
        private readonly string $table,
        private readonly string $placeholder,
        private readonly Closure $fetch,
    ) {}

    /** @return ?list<?string> null where the table's column makes no difference */
    public function texts(string $name, Column $column): ?array
    {
        $type = $column->type();

        if ($type instanceof ListType) {
            $delimiter = $this->columns()[$name] ?? null;

            return $delimiter === null ? null : PostgresArray::column($type, $column->physicals(), $delimiter);
        }

        return SqlText::hasOwnDays($type) && array_key_exists($name, $this->columns())
            ? SqlText::days($type, $column->physicals())
            : null;
    }

    /** @return list<string> the columns of a constraint */
    public function key(string $constraint): array
    {
        $this->keys ??= $this->ask(self::KEYS);

        /** @var list<string> */
        return array_column(
            array_filter($this->keys, static fn(array $part): bool => $part['conname'] === $constraint),
            'attname',
        );
    }

    /** @return array<array-key, ?string> */
    private function columns(): array
    {
        if ($this->columns === null) {
            /** @var array<array-key, ?string> $columns */
            $columns = array_column($this->ask(self::COLUMNS), 'delimiter', 'attname');
            $this->columns = $columns;
        }

        return $this->columns;
    }

    /** @return list<array<array-key, mixed>> */
    private function ask(string $sql): array
    {
        // to_regclass() does not know U&.
        $table = TableName::quote(
            $this->table,
            static fn(string $part): string => '"' . str_replace('"', '""', $part) . '"',
        );

        return ($this->fetch)(sprintf($sql, $this->placeholder), [$table]);
    }
}
