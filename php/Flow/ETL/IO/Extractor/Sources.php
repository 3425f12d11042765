<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Closure;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Storage\Cache\Cache;
use Flow\ETL\Values\Column\Backend;

/**
 * Treats any extractor alike, whichever of the optional interfaces it has.
 *
 * @internal
 */
final class Sources
{
    public static function open(Extractor $source, Backend $backend, Resources $resources): Extractor
    {
        return $source instanceof ChangingSource ? $source->open($backend, $resources) : $source;
    }

    public static function withDefaultCache(Extractor $source, Cache $cache): Extractor
    {
        return $source instanceof CompositeSource ? $source->withDefaultCache($cache) : $source;
    }

    /** @param Closure(Extractor): Extractor $change applied to the source or, if it reads others, to those */
    public static function map(Extractor $source, Closure $change): Extractor
    {
        return $source instanceof CompositeSource
            ? $source->map(static fn(Extractor $part): Extractor => self::map($part, $change))
            : $change($source);
    }

    /** @return list<Extractor> the source, and all that it reads */
    public static function within(Extractor $source): array
    {
        return (
            $source instanceof CompositeSource
                ? [$source, ...array_merge(...array_map(self::within(...), $source->sources()))]
                : [$source]
        );
    }
}
