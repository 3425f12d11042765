<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Write;

use Flow\ETL\IO\Database\PostgresTable;
use Flow\ETL\IO\Database\Sql\Connection;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Sql\Names;
use Flow\ETL\IO\Database\TableName;
use Flow\ETL\Values\Schema;
use Flow\Types\Type\Native\FloatType;

/**
 * A table, and what the SQL that writes a batch to it depends on.
 *
 * @internal
 */
final class Target
{
    public readonly Engine $engine;

    /** Quoted. */
    public readonly string $table;

    public readonly bool $joinsValues;

    public readonly PostgresTable $postgres;

    private readonly Names $names;

    /** @var ?array<array-key, Affinity> by the column's name in lower case */
    private ?array $affinities = null;

    /** @param Schema $schema of the batch */
    public function __construct(
        private readonly Connection $connection,
        public readonly string $name,
        public readonly Schema $schema,
    ) {
        $this->engine = $connection->engine();
        $this->names = new Names($connection);
        $this->table = TableName::quote($name, $this->quote(...));
        $this->joinsValues = $connection->joinsValues();
        $this->postgres = new PostgresTable($name, '?', $connection->fetchAll(...));
    }

    public function quote(string $name): string
    {
        return $this->names->quote($name);
    }

    /** Text where it is not known, as text is never converted on the way. */
    public function affinity(string $column): Affinity
    {
        $this->affinities ??= $this->affinities();

        return $this->affinities[mb_strtolower($column)] ?? Affinity::Text;
    }

    /** Neither DBAL nor PDO binds floats, and SQLite keeps text as text unless the column declares a number. */
    public function castsToReal(string $column): bool
    {
        return (
            $this->engine === Engine::Sqlite
            && $this->schema->get($column)->type() instanceof FloatType
            && $this->affinity($column) !== Affinity::Text
        );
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
        $slots = array_map(fn(string $name): string => $this->castsToReal($name) ? 'CAST(? AS REAL)' : '?', $columns);

        return implode(', ', array_fill(0, max(1, $rows), '(' . implode(', ', $slots) . ')'));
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

    /** @return array<array-key, Affinity> */
    private function affinities(): array
    {
        $parts = array_reverse(TableName::parts($this->name));
        /** @var list<array{string, string}> $columns */
        $columns = match ($this->engine) {
            Engine::MySql => $this->connection->fetchAll("SHOW COLUMNS FROM {$this->table}", byName: false),
            Engine::Sqlite => $this->connection->fetchAll(
                'SELECT name, type FROM pragma_table_info(?' . str_repeat(', ?', count($parts) - 1) . ')',
                $parts,
                byName: false,
            ),
            default => [],
        };

        return array_combine(
            array_map(mb_strtolower(...), array_column($columns, 0)),
            array_map(
                $this->engine === Engine::MySql ? Affinity::inMySql(...) : Affinity::inSqlite(...),
                array_column($columns, 1),
            ),
        );
    }
}
