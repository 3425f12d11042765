<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Client;

/**
 * A directory for Spark to write, which must not exist yet.
 *
 * @internal
 */
final readonly class DataSink
{
    /**
     * @param list<string> $partitionBy
     * @param array<string, string> $options
     */
    public function __construct(
        public string $format,
        public string $path,
        public array $partitionBy = [],
        public array $options = [],
    ) {}
}
