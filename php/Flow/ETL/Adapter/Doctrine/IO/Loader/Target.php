<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Loader;

use Doctrine\DBAL\Connection;
use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Flow\ETL\IO\Database\TableName;

/**
 * A table, and what the SQL for it depends on.
 *
 * @internal
 */
final class Target
{
    public readonly Engine $engine;

    /** Quoted. */
    public readonly string $table;

    public readonly bool $joinsValues;

    public readonly int $parameterLimit;

    public function __construct(
        public readonly Connection $connection,
        string $table,
    ) {
        $this->engine = Engine::of($connection);
        $this->table = TableName::quote($table, $this->quote(...));
        $this->joinsValues = $this->engine->joinsValues($connection);
        $this->parameterLimit = $this->engine->parameterLimit($connection);
    }

    public function quote(string $name): string
    {
        return $this->connection->getDatabasePlatform()->quoteSingleIdentifier($name);
    }

    /**
     * @param list<string> $columns
     * @param string $pattern for sprintf(), which gets each quoted name
     */
    public function each(array $columns, string $pattern = '%s', string $separator = ', '): string
    {
        return implode($separator, array_map(fn(string $name): string => sprintf(
            $pattern,
            $this->quote($name),
        ), $columns));
    }

    /** @param list<string> $columns */
    public function tuples(array $columns, int $rows): string
    {
        return implode(', ', array_fill(
            0,
            max(1, $rows),
            '(' . implode(', ', array_fill(0, count($columns), '?')) . ')',
        ));
    }

    /**
     * Rows to match the table's against. PostgreSQL would take the parameters for text, so a first row of nulls,
     * which matches nothing, gives them the types of the columns.
     *
     * @param list<string> $columns
     */
    public function values(array $columns, int $rows): string
    {
        $table = str_replace('%', '%%', $this->table);
        $typed = $this->engine === Engine::PostgreSql
            ? '(' . $this->each($columns, "(SELECT %s FROM {$table} WHERE false)") . '), '
            : '';

        return "(VALUES {$typed}{$this->tuples($columns, $rows)})";
    }
}
