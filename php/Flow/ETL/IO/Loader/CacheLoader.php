<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\Foundation\Progress;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\Storage\Cache\Cache;
use Flow\ETL\Storage\Cache\CacheDraft;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/** @internal */
final class CacheLoader implements StagingLoader
{
    private ?CacheDraft $draft = null;

    /** @var list<Rows> */
    private array $pending = [];

    private int $pendingRows = 0;

    /** @param ?positive-int $batchSize of the stored batches; null to store them as they come */
    public function __construct(
        private readonly Cache $cache,
        public readonly string $id,
        private readonly ?int $batchSize,
    ) {}

    public function begin(Schema $schema, Resources $resources = new Resources()): void
    {
        $this->draft = $this->cache->draft($this->id, $schema);
    }

    public function load(Rows $rows, Backend $backend): void
    {
        if ($this->batchSize === null) {
            $this->draft?->add($rows);

            return;
        }

        while (!$rows->isEmpty()) {
            $part = $rows->take($this->batchSize - $this->pendingRows);
            $rows = $rows->drop($part->count());
            $this->pending[] = $part;
            $this->pendingRows += $part->count();

            if ($this->pendingRows === $this->batchSize) {
                $this->flush();
            }
        }
    }

    public function closure(Progress $progress): void
    {
        $this->flush();
        $this->draft?->publish();
        $this->discard();
    }

    public function discard(): void
    {
        [$this->draft, $this->pending, $this->pendingRows] = [null, [], 0];
    }

    private function flush(): void
    {
        if ($this->pending !== []) {
            $this->draft?->add(Rows::concat($this->pending[0]->schema(), new PhpBackend(), ...$this->pending));
        }

        [$this->pending, $this->pendingRows] = [[], 0];
    }
}
