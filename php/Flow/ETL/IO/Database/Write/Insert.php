<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Write;

use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\Values\Schema;

/** @internal */
final class Insert implements Operation
{
    /** MySQL's error for a subquery of several rows, by which a statement says that another key was in the way. */
    public const OTHER_KEY = 1242;

    /**
     * @param list<string> $conflictColumns
     * @param list<string> $updateColumns none for all
     */
    public function __construct(
        private readonly bool $skipsConflicts = false,
        private readonly bool $upserts = false,
        private readonly ?string $constraint = null,
        private readonly array $conflictColumns = [],
        private readonly array $updateColumns = [],
    ) {}

    public function columns(Schema $schema): array
    {
        // A column that the rows lack would be overwritten with its default.
        array_map($schema->indexOf(...), $this->updateColumns);

        return $schema->names();
    }

    public function keys(Target $target): array
    {
        // PostgreSQL refuses to update a row twice in one statement.
        return $target->engine === Engine::PostgreSql && !$this->skipsConflicts ? $this->conflictColumns : [];
    }

    public function matched(Schema $schema): array
    {
        return [];
    }

    public function takesManyRows(Target $target): bool
    {
        return true;
    }

    public function sql(Target $target, array $columns, int $rows): string
    {
        return (
            "INSERT INTO {$target->table} ({$target->each($columns)}) VALUES {$target->tuples($columns, $rows)}"
            . $this->onConflict($target, $this->updateColumns === [] ? $columns : $this->updateColumns)
        );
    }

    /** @param list<string> $updated */
    private function onConflict(Target $target, array $updated): string
    {
        if (!$this->skipsConflicts && !$this->upserts) {
            return '';
        }

        if ($target->engine === Engine::MySql) {
            return ' ON DUPLICATE KEY UPDATE ' . $this->onDuplicate($target, $updated);
        }

        $conflict = match (true) {
            $this->constraint !== null => " ON CONSTRAINT {$target->quote($this->constraint)}",
            $this->conflictColumns !== [] => " ({$target->each($this->conflictColumns)})",
            default => '',
        };

        return (
            " ON CONFLICT{$conflict} DO "
            . ($this->skipsConflicts ? 'NOTHING' : 'UPDATE SET ' . $target->each($updated, '%1$s = excluded.%1$s'))
        );
    }

    /** @param list<string> $updated */
    private function onDuplicate(Target $target, array $updated): string
    {
        $set = $this->skipsConflicts ? [] : [$target->each($updated, '%1$s = VALUES(%1$s)')];

        if ($this->conflictColumns === []) {
            // INSERT IGNORE would also pass over bad values, so a conflict sets a column to itself.
            return $set[0] ?? $target->each(array_slice($updated, 0, 1), '%1$s = %1$s');
        }

        // MySQL cannot be told which key is meant, and would overwrite the row that any unique key finds.
        $guard = sprintf(
            '%1$s = IF(%2$s, %1$s, (SELECT NULL UNION ALL SELECT NULL))',
            $target->quote($this->conflictColumns[0]),
            $target->each($this->conflictColumns, '%1$s = VALUES(%1$s)', ' AND '),
        );

        return implode(', ', [$guard, ...$set]);
    }
}
