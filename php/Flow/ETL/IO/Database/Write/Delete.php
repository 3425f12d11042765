<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Write;

use Flow\ETL\Values\Schema;

/**
 * Deletes the rows that equal a given one in some columns.
 *
 * @internal
 */
final class Delete implements Operation
{
    /** @param list<string> $keyColumns none for all */
    public function __construct(
        private readonly array $keyColumns = [],
    ) {}

    public function columns(Schema $schema): array
    {
        return $this->keyColumns === [] ? $schema->names() : $this->keyColumns;
    }

    public function keys(Target $target): array
    {
        return [];
    }

    public function matched(Schema $schema): array
    {
        return $this->columns($schema);
    }

    public function takesManyRows(Target $target): bool
    {
        return true;
    }

    public function sql(Target $target, array $columns, int $rows): string
    {
        // SQLite reads a quoted name that is no column as a string, unless the name is qualified.
        $column = str_replace('%', '%%', $target->table) . '.%s';

        return (
            "DELETE FROM {$target->table} WHERE "
            . (
                $target->joinsValues
                    ? "({$target->each($columns, $column)}) IN {$target->values($columns, $rows)}"
                    : implode(' OR ', array_fill(0, max(1, $rows), $target->each($columns, "{$column} = ?", ' AND ')))
            )
        );
    }
}
