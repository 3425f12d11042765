<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Memory;

use Countable;

final class ArrayMemory implements Countable, Memory
{
    /** @var list<array<array-key, mixed>> */
    private array $rows = [];

    /** @param array<array-key, array<array-key, mixed>> $memory */
    public function __construct(array $memory = [])
    {
        $this->save(array_values($memory));
    }

    public function save(array $data): void
    {
        array_push($this->rows, ...$data);
    }

    public function dump(): array
    {
        return $this->rows;
    }

    public function count(): int
    {
        return count($this->rows);
    }
}
