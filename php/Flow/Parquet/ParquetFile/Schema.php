<?php

declare(strict_types=1);

namespace Flow\Parquet\ParquetFile;

use Flow\Parquet\ParquetFile\Schema\Column;
use InvalidArgumentException;

/** The columns of a Parquet file, in Parquet's own terms. */
final class Schema
{
    /** @param list<Column> $columns */
    private function __construct(
        private readonly array $columns,
    ) {}

    public static function with(Column ...$columns): self
    {
        return new self(array_values($columns));
    }

    /** @return list<Column> */
    public function columns(): array
    {
        return $this->columns;
    }

    public function get(string $name): Column
    {
        $names = array_map(static fn(Column $column): string => $column->name(), $this->columns);
        $position = array_search($name, $names, true);

        return $position === false
            ? throw new InvalidArgumentException(
                "The Parquet schema has no column \"{$name}\". Choose one of: " . implode(', ', $names) . '.',
            )
            : $this->columns[$position];
    }

    /** A line for each column. */
    public function toString(): string
    {
        return implode("\n", array_map(static fn(Column $column): string => $column->toString(), $this->columns));
    }
}
