<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Write;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Schema;

/** @internal */
final class Update implements Operation
{
    /**
     * @param non-empty-list<string> $keyColumns
     * @param list<string> $updateColumns none for all others
     */
    public function __construct(
        private readonly array $keyColumns,
        private readonly array $updateColumns,
    ) {}

    public function columns(Schema $schema): array
    {
        array_map($schema->indexOf(...), $this->keyColumns);
        $updated = array_diff($this->updateColumns === [] ? $schema->names() : $this->updateColumns, $this->keyColumns);

        if ($updated === []) {
            throw new InvalidArgumentException('The update has no column to set. Give the rows one besides the keys.');
        }

        return [...array_values($updated), ...$this->keyColumns];
    }

    public function keys(Target $target): array
    {
        // Of two rows that match in one statement, either might win.
        return $this->keyColumns;
    }

    public function matched(Schema $schema): array
    {
        return $this->keyColumns;
    }

    public function takesManyRows(Target $target): bool
    {
        return $target->joinsValues;
    }

    public function sql(Target $target, array $columns, int $rows): string
    {
        $count = count($columns) - count($this->keyColumns);
        $pairs = [];

        foreach ($columns as $index => $name) {
            $owner = $index < $count ? '' : "{$target->table}.";
            $pairs[] =
                "{$owner}{$target->quote($name)} = " . ($target->joinsValues ? 'flow_rows.column' . ($index + 1) : '?');
        }

        return sprintf(
            'UPDATE %s SET %s%s WHERE %s',
            $target->table,
            implode(', ', array_slice($pairs, 0, $count)),
            $target->joinsValues ? " FROM {$target->values($columns, $rows)} AS flow_rows" : '',
            implode(' AND ', array_slice($pairs, $count)),
        );
    }
}
