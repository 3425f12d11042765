<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\IO\Loader;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;

/** Appends every row to the caller's array. */
final class ArrayLoader implements Loader
{
    /** @param array<array-key, mixed> $array */
    public function __construct(
        private array &$array,
    ) {}

    public function load(Rows $rows, Backend $backend): void
    {
        array_push($this->array, ...$rows->toArray());
    }
}
