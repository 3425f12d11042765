<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Storage\RowsStorage;

/** `DataFrame::cache()`, waiting for a frame. */
final class Cache implements Transformation
{
    /**
     * @param ?string $id
     * @param ?int $cacheBatchSize
     * @param ?RowsStorage $cache
     */
    public function __construct(
        private readonly mixed $id = null,
        private readonly mixed $cacheBatchSize = null,
        private readonly mixed $cache = null,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->cache($this->id, $this->cacheBatchSize, $this->cache);
    }
}
