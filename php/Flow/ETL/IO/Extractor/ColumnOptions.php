<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

/**
 * What a file source has been told of its columns, short of a schema.
 *
 * @internal
 */
final class ColumnOptions
{
    public function __construct(
        public PartitionTypes $partitionTypes = new PartitionTypes(),
        public ?ColumnTypes $types = null,
        public bool $hasUri = false,
        public bool $hasPlaces = false,
    ) {}
}
