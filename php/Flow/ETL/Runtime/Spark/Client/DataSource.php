<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Client;

/**
 * Files, as Spark's reader is told of them.
 *
 * @internal
 */
final readonly class DataSource
{
    /**
     * @param list<string> $paths
     * @param array<string, string> $options
     * @param list<string> $projections SQL that is evaluated directly on the read, where `_metadata` is visible; none
     *                                  keeps the columns as they are
     */
    public function __construct(
        public string $format,
        public array $paths,
        public ?string $schemaDdl = null,
        public array $options = [],
        public array $projections = [],
    ) {}
}
