<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Closure;
use Flow\ETL\Foundation\Exception\CacheException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Storage\Cache\Cache;
use Flow\ETL\Storage\Cache\CacheEntry;
use Flow\ETL\Storage\Cache\DirectoryCache;
use Flow\ETL\Storage\Cache\StorageCache;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/** Reads what `cache()` stored, or else the fallback. */
final class CacheExtractor implements CompositeSource
{
    private ?Cache $cache;
    private ?Schema $declared = null;

    /** What an opened copy has settled on. */
    private CacheEntry|Extractor|null $source = null;

    /** @param bool $clear whether to delete the entry once it has been read to its end */
    public function __construct(
        private readonly string $id,
        private ?Extractor $fallbackExtractor = null,
        private bool $clear = false,
        ?RowsStorage $cache = null,
    ) {
        $this->cache = $cache === null ? null : new StorageCache($cache);
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        $source = $this->source();
        /** @var Generator<int, Rows, ?Signal, void> $batches */
        $batches = $source instanceof Extractor
            ? $source->extract($backend, new Criteria($criteria->limit))
            : $source->batches($backend);
        $relay = Relay::batches($batches, $this->declared ?? $source->schema(), $backend);

        yield from $relay;

        if ($this->clear && !$relay->getReturn() && $source instanceof CacheEntry) {
            $this->cache()->delete($this->id);
        }
    }

    public function isRepeatable(): bool
    {
        $source = $this->source();

        return $source instanceof Extractor ? $source->isRepeatable() : !$this->clear;
    }

    public function schema(): Schema
    {
        return $this->declared ?? $this->source()->schema();
    }

    public function statistics(): Statistics
    {
        $source = $this->source();

        if ($source instanceof Extractor) {
            return $source->statistics();
        }

        $count = $source->rowCount();

        return new Statistics(match (true) {
            $count === null => null,
            // An exact count would let count() skip the read, and with it the clearing.
            $this->clear => Cardinality::atMost($count),
            default => Cardinality::exact($count),
        });
    }

    /** Deletes the entry once it has been read to its end. */
    public function withClearOnFinish(bool $clear = true): self
    {
        $this->clear = $clear;

        return $this;
    }

    /** What to read if nothing is cached under the id. */
    public function withFallbackExtractor(Extractor $extractor): self
    {
        $this->fallbackExtractor = $extractor;

        return $this;
    }

    public function withSchema(Schema $schema): static
    {
        $this->declared = $schema;

        return $this;
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $source = $this->source();
        $copy = clone $this;
        $copy->source = $source instanceof Extractor ? Sources::open($source, $backend, $resources) : $source;

        return $copy;
    }

    public function sources(): array
    {
        return $this->source instanceof Extractor ? [$this->source] : [];
    }

    public function withDefaultCache(Cache $cache): static
    {
        $copy = $this->map(static fn(Extractor $source): Extractor => Sources::withDefaultCache($source, $cache));
        $copy->cache ??= $cache;

        return $copy;
    }

    /** @internal */
    public function map(Closure $change): static
    {
        $copy = clone $this;
        $copy->fallbackExtractor = $this->fallbackExtractor === null ? null : $change($this->fallbackExtractor);
        $copy->source = $this->source instanceof Extractor ? $change($this->source) : $this->source;

        return $copy;
    }

    private function source(): CacheEntry|Extractor
    {
        return (
            $this->source ?? $this->cache()->find($this->id) ?? $this->fallbackExtractor ?? throw CacheException::missing($this->id)
        );
    }

    private function cache(): Cache
    {
        return $this->cache ?? new DirectoryCache();
    }
}
