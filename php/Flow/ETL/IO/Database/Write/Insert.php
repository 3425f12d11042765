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
     * @param bool $keepsKeys whether "all" leaves out the columns of the conflict
     * @param bool $overridesIdentity whether it writes to PostgreSQL's identity columns, as COPY does
     */
    public function __construct(
        private readonly bool $skipsConflicts = false,
        private readonly bool $upserts = false,
        private readonly ?string $constraint = null,
        private readonly array $conflictColumns = [],
        private readonly array $updateColumns = [],
        private readonly bool $keepsKeys = false,
        private readonly bool $overridesIdentity = false,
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
        return $target->engine === Engine::PostgreSql && !$this->skipsConflicts ? $this->conflictKey($target) : [];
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
            "INSERT INTO {$target->table} ({$target->each($columns)})"
            . ($this->overridesIdentity ? ' OVERRIDING SYSTEM VALUE' : '')
            . " VALUES {$target->tuples($columns, $rows)}"
            . $this->onConflict($target, $columns)
        );
    }

    /** @return list<string> */
    private function conflictKey(Target $target): array
    {
        return $this->constraint === null ? $this->conflictColumns : $target->postgres->key($this->constraint);
    }

    /** @param list<string> $columns */
    private function onConflict(Target $target, array $columns): string
    {
        if (!$this->skipsConflicts && !$this->upserts) {
            return '';
        }

        $updated = match (true) {
            $this->skipsConflicts => [],
            $this->updateColumns !== [] => $this->updateColumns,
            default => array_values(array_diff($columns, $this->keepsKeys ? $this->conflictKey($target) : [])),
        };

        if ($target->engine === Engine::MySql) {
            return ' ON DUPLICATE KEY UPDATE ' . $this->onDuplicate($target, $updated, $columns[0]);
        }

        $conflict = match (true) {
            $this->constraint !== null => " ON CONSTRAINT {$target->quote($this->constraint)}",
            $this->conflictColumns !== [] => " ({$target->each($this->conflictColumns)})",
            default => '',
        };

        return (
            " ON CONFLICT{$conflict} DO "
            . ($updated === [] ? 'NOTHING' : 'UPDATE SET ' . $target->each($updated, '%1$s = excluded.%1$s'))
        );
    }

    /** @param list<string> $updated */
    private function onDuplicate(Target $target, array $updated, string $anyColumn): string
    {
        $set = $updated === [] ? [] : [$target->each($updated, '%1$s = VALUES(%1$s)')];

        if ($this->conflictColumns === []) {
            // INSERT IGNORE would also pass over bad values, so a conflict sets a column to itself.
            return $set[0] ?? $target->each([$anyColumn], '%1$s = %1$s');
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
