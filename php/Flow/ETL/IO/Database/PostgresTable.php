<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Closure;
use Flow\ETL\Values\Column\Column;
use Flow\Types\Type\Logical\ListType;

/**
 * The columns of a table that decide how a value is spelled.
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

    /** @return array<array-key, ?string> */
    private function columns(): array
    {
        if ($this->columns === null) {
            // to_regclass() does not know U&.
            $table = TableName::quote(
                $this->table,
                static fn(string $part): string => '"' . str_replace('"', '""', $part) . '"',
            );
            /** @var array<array-key, ?string> $columns */
            $columns = array_column(
                ($this->fetch)(sprintf(self::COLUMNS, $this->placeholder), [$table]),
                'delimiter',
                'attname',
            );
            $this->columns = $columns;
        }

        return $this->columns;
    }
}
