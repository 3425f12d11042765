<?php

declare(strict_types=1);

namespace Flow\Native;

/** @internal */
class ParquetExtractor
{
    /**
     * @param list<string> $paths
     * @param ?string $limits JSON
     *
     * @return list<string> each footer, or its error, in JSON
     */
    public static function describe(array $paths, int $threads, ?string $limits = null): array {}
}
