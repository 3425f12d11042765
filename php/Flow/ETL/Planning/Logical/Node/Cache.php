<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\IO\Loader\CacheLoader;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Storage\Cache\Cache as Store;
use Flow\ETL\Values\Schema;

/** @internal */
final class Cache implements Node
{
    /** @param ?positive-int $batchSize */
    public function __construct(
        private readonly Store $cache,
        private readonly string $id,
        private readonly ?int $batchSize,
    ) {}

    public function details(): array
    {
        return ["Cache: {$this->id}"];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new WriteStep($input, new CacheLoader($this->cache, $this->id, $this->batchSize))];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $input->names();
    }
}
