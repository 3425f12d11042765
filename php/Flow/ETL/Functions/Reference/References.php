<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Reference;

use ArrayIterator;
use Countable;
use IteratorAggregate;

/**
 * Columns without repeats, in the order given. Spread it where columns are taken: `select(...$references)`.
 *
 * @implements IteratorAggregate<int, Reference>
 */
final class References implements Countable, IteratorAggregate
{
    /** @var list<Reference> */
    private array $references = [];

    public function __construct(string|Reference ...$columns)
    {
        $this->add(...$columns);
    }

    /** @internal How `collectRefs()` reports. */
    public function add(string|Reference ...$columns): void
    {
        $byName = [];

        foreach ([...$this->references, ...array_map(ColumnReference::of(...), array_values($columns))] as $reference) {
            $byName[$reference->name()] ??= $reference;
        }

        $this->references = array_values($byName);
    }

    /** @return list<Reference> */
    public function all(): array
    {
        return $this->references;
    }

    /** @return list<string> */
    public function names(): array
    {
        return array_map(static fn(Reference $reference): string => $reference->name(), $this->references);
    }

    public function count(): int
    {
        return count($this->references);
    }

    /** @return ArrayIterator<int, Reference> */
    public function getIterator(): ArrayIterator
    {
        return new ArrayIterator($this->references);
    }
}
