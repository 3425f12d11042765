<?php

declare(strict_types=1);

namespace Flow\Tests\Spill;

use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Generator;

/** A user's own storage, in arrays. */
final class CountingStorage implements RowsStorage
{
    /** @var array<string, list<Rows>> */
    public array $entries = [];

    public int $appended = 0;

    public function append(string $id, Rows $rows): void
    {
        $this->entries[$id][] = $rows;
        $this->appended += $rows->count();
    }

    public function has(string $id): bool
    {
        return isset($this->entries[$id]);
    }

    public function read(string $id, Backend $backend): Generator
    {
        yield from $this->entries[$id] ?? [];
    }

    public function delete(string $id): void
    {
        unset($this->entries[$id]);
    }
}
