<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\IO\Stream\FileVersion;

/** @internal */
final class SourceFile
{
    /**
     * @param array<array-key, mixed> $constants physical values of the metadata and partition columns, by name
     * @param array<array-key, ?string> $partitions the partition values in the path, decoded but not typed
     * @param ?FileVersion $version what a local file was when it was listed, if it has to agree with other files
     */
    public function __construct(
        public readonly string $path,
        public readonly array $constants = [],
        public readonly array $partitions = [],
        public readonly ?FileVersion $version = null,
    ) {}
}
