<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Reference\Reference;

/** The columns whose values choose the file of a row. Directories nest in their order. */
final class Partitioning
{
    /** @param list<string> $columns */
    private function __construct(
        public readonly array $columns,
        public readonly bool $writesColumns,
    ) {}

    public static function by(string|Reference ...$columns): self
    {
        $names = [];

        foreach ($columns as $column) {
            $name = is_string($column) ? $column : $column->name();

            if ($name === '' || in_array($name, $names, strict: true)) {
                throw new InvalidArgumentException(
                    "Cannot partition by \"{$name}\": each partition column needs a name of its own.",
                );
            }

            $names[] = $name;
        }

        return new self($names, writesColumns: false);
    }

    /** Keeps the partition columns in the files as well as in their paths. */
    public function writeColumns(bool $writeColumns = true): self
    {
        return new self($this->columns, $writeColumns);
    }
}
