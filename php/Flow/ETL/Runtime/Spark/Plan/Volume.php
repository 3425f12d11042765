<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Flow\ETL\IO\Extractor\ArrayExtractor;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\ListingExtractor;
use Flow\ETL\IO\Extractor\MemoryExtractor;
use Flow\ETL\IO\Extractor\RowsExtractor;
use Flow\ETL\IO\Extractor\SequenceExtractor;
use Flow\ETL\IO\Extractor\Sources;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;

/**
 * The size of sources, as far as it is known without reading them.
 *
 * @internal
 */
final class Volume
{
    /** A source up to this size is sent to a cluster that cannot read it. */
    public const SMALL = 8_000_000;

    private const BYTES_PER_CELL = 8;

    /** Of the files that a scan reads; 0 for any other source. */
    public static function stored(Scan $scan): int
    {
        $bytes = 0;

        foreach (Sources::within($scan->extractor) as $source) {
            $criteria = $source === $scan->extractor ? $scan->criteria : new Criteria();
            $bytes += $source instanceof FileExtractor && !$source instanceof ListingExtractor
                ? (int) $source->storedBytes($source->files($criteria))
                : 0;
        }

        return $bytes;
    }

    public static function isSmall(PhysicalPlan $plan): bool
    {
        $bytes = 0;

        foreach ($plan->operators() as $operator) {
            $bytes += $operator instanceof Scan ? self::of($operator) ?? INF : 0;
        }

        return $bytes <= self::SMALL;
    }

    public static function text(int $bytes): string
    {
        return match (true) {
            $bytes >= 1e9 => number_format($bytes / 1e9, 1) . ' GB',
            $bytes >= 1e6 => number_format($bytes / 1e6, 1) . ' MB',
            default => number_format($bytes) . ' bytes',
        };
    }

    private static function of(Scan $scan): int|float|null
    {
        $source = $scan->extractor;

        if ($source instanceof FileExtractor) {
            return $source->storedBytes($source->files($scan->criteria));
        }

        // Any other source may do work to answer.
        $rows =
            $source instanceof ArrayExtractor
            || $source instanceof RowsExtractor
            || $source instanceof SequenceExtractor
            || $source instanceof MemoryExtractor
                ? $source->statistics()->rows->estimate()
                : null;

        return $rows === null ? null : $rows * max(1, $scan->schema->count()) * self::BYTES_PER_CELL;
    }
}
