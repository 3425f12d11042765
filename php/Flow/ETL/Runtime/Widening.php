<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Closure;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\SampledSource;
use Flow\ETL\Planning\Logical\LogicalPlan;

/**
 * Has the sources that took their schema from a sample take it from all their rows.
 *
 * @internal
 */
final class Widening
{
    /** An unknown column is mostly a typo, which is not worth reading more than this to confirm. */
    private const SEARCHED_BYTES = 64 * 1024 * 1024;

    /**
     * @param ?Closure(Extractor): bool $isWanted
     * @return ?LogicalPlan null if no source would change
     */
    public static function of(LogicalPlan $plan, ?Closure $isWanted): ?LogicalPlan
    {
        $isWider = false;
        $widen = static function (Extractor $source) use ($isWanted, &$isWider): Extractor {
            $widened = $source instanceof SampledSource && $source->isRepeatable() ? $source->widened() : null;

            if ($widened === null || $isWanted !== null && !$isWanted($source)) {
                return $source;
            }

            $isWider = true;

            return $widened;
        };

        $wider = $plan->mapExtractors($widen);

        return $isWider ? $wider : null;
    }

    public static function isSmall(Extractor $source): bool
    {
        return ($source->statistics()->size->estimate() ?? PHP_INT_MAX) <= self::SEARCHED_BYTES;
    }
}
