<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Values\Cardinality;

/** What a source knows about its row count and its size in bytes without being read. */
final class Statistics
{
    public readonly Cardinality $rows;

    public readonly Cardinality $size;

    public function __construct(?Cardinality $rows = null, ?Cardinality $size = null)
    {
        $this->rows = $rows ?? Cardinality::unknown();
        $this->size = $size ?? Cardinality::unknown();
    }
}
