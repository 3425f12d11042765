<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Memory;

/** Rows as PHP arrays, for `to_memory()` and `from_memory()`. */
interface Memory
{
    /** @param list<array<array-key, mixed>> $data rows to add */
    public function save(array $data): void;

    /** @return list<array<array-key, mixed>> */
    public function dump(): array;
}
