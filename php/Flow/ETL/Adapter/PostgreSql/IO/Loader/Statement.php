<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO\Loader;

use Flow\ETL\Adapter\PostgreSql\IO\Loader\LoaderOptions\DeleteOptions;
use Flow\ETL\Adapter\PostgreSql\IO\Loader\LoaderOptions\InsertOptions;
use Flow\ETL\Adapter\PostgreSql\IO\Loader\LoaderOptions\UpdateOptions;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\SqlText;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\PostgreSql\Client\Client;

/**
 * An INSERT, UPDATE or DELETE that takes many rows at a time, with the effect of taking them one by one.
 *
 * @internal
 */
final class Statement
{
    private const MOST_PARAMETERS = 65_535;

    private const KEY_OF_CONSTRAINT = <<<'SQL'
        SELECT attname FROM pg_catalog.pg_constraint JOIN pg_catalog.pg_attribute ON attrelid = conrelid AND attnum = ANY(conkey)
        WHERE conrelid = pg_catalog.to_regclass($1) AND conname = $2
        SQL;

    /**
     * @param list<string> $columns those that are sent
     * @param list<string> $keys a row that repeats them starts a new statement, since one changes a row only once
     * @param string $before the SQL up to the rows
     */
    private function __construct(
        private readonly array $columns,
        private readonly array $keys,
        private readonly string $before,
        private readonly string $after,
    ) {}

    /** @param string $table quoted */
    public static function of(
        Client $client,
        string $table,
        Schema $schema,
        InsertOptions|UpdateOptions|DeleteOptions $options,
    ): self {
        if ($options instanceof InsertOptions) {
            return self::insert($client, $table, $schema, $options);
        }

        $keys = $options->primaryKeys;
        array_map($schema->indexOf(...), $keys);
        $columns = $options instanceof DeleteOptions ? array_values(array_unique($keys)) : $schema->names();
        $set = self::each(array_diff($columns, $keys), '%1$s = given.%1$s');

        if ($options instanceof UpdateOptions && $set === '') {
            throw new InvalidArgumentException('The update has no column to set. Give the rows one besides the keys.');
        }

        // A first row of nulls, which matches nothing, gives the parameters the types of the columns.
        $typed = self::each($columns, '(SELECT %s FROM ' . str_replace('%', '%%', $table) . ' WHERE false)');

        return new self(
            $columns,
            $set === '' ? [] : $keys,
            ($set === '' ? "DELETE FROM {$table} AS stored USING" : "UPDATE {$table} AS stored SET {$set} FROM")
            . " (VALUES ({$typed}),",
            ') AS given (' . self::each($columns) . ') WHERE ' . self::each($keys, 'stored.%1$s = given.%1$s', ' AND '),
        );
    }

    public function run(Client $client, Rows $rows): void
    {
        $texts = static fn(string $name): array => SqlText::column(
            $rows->column($name)->type(),
            $rows->column($name)->physicals(),
        );
        [$cells, $keyCells] = [array_map($texts, $this->columns), array_map($texts, $this->keys)];
        [$values, $seen] = [[], []];

        for ($row = 0; $row < $rows->count(); $row++) {
            $key = array_column($keyCells, $row);
            $key = $key === [] || in_array(null, $key, true) ? $row : serialize($key);

            if (isset($seen[$key]) || (count($values) + count($cells)) > self::MOST_PARAMETERS) {
                $this->execute($client, $values);
                [$values, $seen] = [[], []];
            }

            $seen[$key] = true;
            array_push($values, ...array_column($cells, $row));
        }

        $this->execute($client, $values);
    }

    private static function insert(Client $client, string $table, Schema $schema, InsertOptions $options): self
    {
        $constraint = $options->conflictConstraint;
        /** @var list<string> $keys */
        $keys = $constraint === null
            ? $options->conflictColumns
            : array_column($client->fetchAll(self::KEY_OF_CONSTRAINT, [$table, $constraint]), 'attname');
        // A column that the rows lack would be overwritten with its default.
        array_map($schema->indexOf(...), $options->updateColumns);
        $updated = $options->updateColumns === [] ? array_diff($schema->names(), $keys) : $options->updateColumns;
        $skips = $options->skipConflicts || $updated === [];
        $conflict = match (true) {
            $constraint !== null => ' ON CONSTRAINT ' . Client::quoteIdentifier($constraint),
            $keys !== [] => ' (' . self::each($keys) . ')',
            default => '',
        };
        $action = $skips ? 'NOTHING' : 'UPDATE SET ' . self::each($updated, '%1$s = excluded.%1$s');

        return new self(
            $schema->names(),
            $skips ? [] : array_values(array_filter($keys, $schema->has(...))),
            // COPY, too, writes to identity columns.
            "INSERT INTO {$table} (" . self::each($schema->names()) . ') OVERRIDING SYSTEM VALUE VALUES',
            $options->hasConflictHandling() ? " ON CONFLICT{$conflict} DO {$action}" : '',
        );
    }

    /** @param list<mixed> $values row after row */
    private function execute(Client $client, array $values): void
    {
        if ($values !== []) {
            $tuples = array_map(
                static fn(array $slots): string => '($' . implode(', $', $slots) . ')',
                array_chunk(range(1, count($values)), max(1, count($this->columns))),
            );
            $client->execute("{$this->before} " . implode(', ', $tuples) . $this->after, $values);
        }
    }

    /**
     * @param array<string> $columns
     * @param string $pattern for sprintf(), which gets each quoted name
     */
    private static function each(array $columns, string $pattern = '%s', string $separator = ', '): string
    {
        return implode($separator, array_map(static fn(string $name): string => sprintf(
            $pattern,
            Client::quoteIdentifier($name),
        ), $columns));
    }
}
