<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Loader;

use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Schema;

/** What an insert does with a row whose key is in the table already. By default, it fails. */
final class InsertOptions implements Operation
{
    /**
     * @internal
     *
     * @param ?Engine $engine the database that these options are for
     * @param list<string> $conflictColumns
     * @param list<string> $updateColumns none for all
     */
    public function __construct(
        private readonly ?Engine $engine = null,
        private readonly bool $skipsConflicts = false,
        private readonly bool $upserts = false,
        private readonly ?string $constraint = null,
        private readonly array $conflictColumns = [],
        private readonly array $updateColumns = [],
    ) {
        if ($updateColumns !== [] && (!$upserts || $skipsConflicts)) {
            throw new InvalidArgumentException(
                'update_columns needs an upsert: give conflict_columns, constraint or upsert, and no skip_conflicts.',
            );
        }

        if ($constraint !== null && $conflictColumns !== []) {
            throw new InvalidArgumentException('Give either constraint or conflict_columns, not both.');
        }
    }

    /** @internal */
    public function columns(Schema $schema): array
    {
        // A column that the rows lack would be overwritten with its default.
        array_map($schema->indexOf(...), $this->updateColumns);

        return $schema->names();
    }

    /** @internal */
    public function keys(): array
    {
        // PostgreSQL refuses to update a row twice in one statement.
        return $this->engine === Engine::PostgreSql && !$this->skipsConflicts ? $this->conflictColumns : [];
    }

    /** @internal */
    public function matched(Schema $schema): array
    {
        return [];
    }

    /** @internal */
    public function takesManyRows(Target $target): bool
    {
        return true;
    }

    /** @internal */
    public function sql(Target $target, array $columns, int $rows): string
    {
        if ($this->engine !== null && ($this->engine === Engine::MySql) !== ($target->engine === Engine::MySql)) {
            throw new InvalidArgumentException(
                "Insert options for {$this->engine->name} do not suit the connection's database. Use the options that are named after it.",
            );
        }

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
            // INSERT IGNORE would also pass over bad values, so a conflict sets a column to itself.
            return (
                ' ON DUPLICATE KEY UPDATE '
                . (
                    $this->skipsConflicts
                        ? $target->each(array_slice($updated, 0, 1), '%1$s = %1$s')
                        : $target->each($updated, '%1$s = VALUES(%1$s)')
                )
            );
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
}
