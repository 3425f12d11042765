<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/** Holds batches as they are, for as long as this object lives. They count against no budget. */
final class MemoryRowsStorage implements RowsStorage
{
    /** @var array<array-key, non-empty-list<Rows>> */
    private array $batches = [];

    public function append(string $key, Rows $rows): void
    {
        $schema = $this->schema($key);

        if ($schema !== null && !$schema->isSame($rows->schema())) {
            throw SchemaMismatchException::differentSchemas($schema->toString(), $rows->schema()->toString());
        }

        $this->batches[$key][] = $rows;
    }

    public function close(string $key): void {}

    public function get(string $key): Generator
    {
        yield from array_values(array_filter(
            $this->batches[$key] ?? [],
            static fn(Rows $rows): bool => !$rows->isEmpty(),
        ));
    }

    public function has(string $key): bool
    {
        return array_key_exists($key, $this->batches);
    }

    public function remove(string $key): void
    {
        unset($this->batches[$key]);
    }

    public function rows(string $key): Cardinality
    {
        return Cardinality::exact(array_sum(array_map(count(...), $this->batches[$key] ?? [])));
    }

    public function schema(string $key): ?Schema
    {
        return ($this->batches[$key][0] ?? null)?->schema();
    }
}
