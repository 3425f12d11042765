<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\Values\Schema;

/**
 * Which input columns choose a row's file, and which are stored in it.
 *
 * @internal
 */
final class WriteLayout
{
    /**
     * @param list<int> $partitionIndexes
     * @param list<int> $bodyIndexes
     * @param ?positive-int $maxRowsPerFile
     */
    public function __construct(
        public readonly array $partitionIndexes,
        public readonly array $bodyIndexes,
        public readonly Schema $body,
        public readonly ?int $maxRowsPerFile,
    ) {}
}
