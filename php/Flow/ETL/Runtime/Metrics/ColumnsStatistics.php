<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;

final class ColumnsStatistics
{
    /**
     * @internal
     * @param list<ColumnStatistics> $columns
     */
    public function __construct(
        private readonly array $columns,
    ) {}

    /** @return list<ColumnStatistics> */
    public function all(): array
    {
        return $this->columns;
    }

    public function get(string $name): ColumnStatistics
    {
        $names = array_map(static fn(ColumnStatistics $column): string => $column->name(), $this->columns);
        $index = array_search($name, $names, true);

        return $index === false
            ? throw SchemaDefinitionNotFoundException::named($name, $names)
            : $this->columns[$index];
    }

    /** @return list<array<string, mixed>> */
    public function normalize(): array
    {
        return array_map(static fn(ColumnStatistics $column): array => $column->normalize(), $this->columns);
    }
}
