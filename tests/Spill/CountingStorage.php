<?php

declare(strict_types=1);

namespace Flow\Tests\Spill;

use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/** A user's own storage, in arrays. */
final class CountingStorage implements RowsStorage
{
    /** @var array<string, list<Rows>> */
    public array $entries = [];

    public int $appended = 0;

    /** @var list<string> */
    public array $closed = [];

    /** How many batches of each key it fails to give back. */
    public int $lostBatches = 0;

    public function append(string $key, Rows $rows): void
    {
        $this->entries[$key][] = $rows;
        $this->appended += $rows->count();
    }

    public function close(string $key): void
    {
        $this->closed[] = $key;
    }

    public function get(string $key): Generator
    {
        yield from array_slice($this->entries[$key] ?? [], $this->lostBatches);
    }

    public function has(string $key): bool
    {
        return isset($this->entries[$key]);
    }

    public function remove(string $key): void
    {
        unset($this->entries[$key]);
    }

    public function rows(string $key): Cardinality
    {
        return Cardinality::unknown();
    }

    public function schema(string $key): ?Schema
    {
        return ($this->entries[$key][0] ?? null)?->schema();
    }
}
