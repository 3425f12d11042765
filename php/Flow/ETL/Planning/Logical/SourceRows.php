<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\IO\Layout\Listing\PathFilter;
use WeakMap;

/**
 * Guesses how many rows a read looks at. Unlike a source's statistics, it opens no pruned file and few others.
 *
 * @internal
 */
final class SourceRows
{
    /** Stands for a source that cannot tell. */
    public const UNKNOWN = 1 << 40;

    private const SAMPLE_FILES = 16;

    /** What a cell takes, roughly, in a file of text and in a columnar one. */
    private const TEXT_CELL_BYTES = 8;

    private const COLUMNAR_CELL_BYTES = 3;

    /** @var ?WeakMap<Extractor, array<int, int>> by opened source, then by the number of conditions on its paths */
    private static ?WeakMap $known = null;

    /** Whether the plan's sources have that many rows, or may have. Partitions are not listed before they are pruned. */
    public static function reach(LogicalPlan $plan, int $rows): bool
    {
        if (self::hasPartitions($plan)) {
            return true;
        }

        foreach (self::reads($plan) as $read) {
            $own = self::of($read);
            // A generator or a query can skip nothing, and is not known to be large.
            $rows -= $own === self::UNKNOWN && !$read->extractor instanceof FileSource ? 0 : $own;
        }

        return $rows <= 0;
    }

    public static function below(LogicalPlan $plan): int
    {
        return array_sum(array_map(self::of(...), self::reads($plan)));
    }

    public static function hasPartitions(LogicalPlan $plan): bool
    {
        foreach (self::reads($plan) as $read) {
            if ($read->extractor instanceof FileSource && $read->extractor->partitionColumns() !== []) {
                return true;
            }
        }

        return false;
    }

    public static function of(Read $read): int
    {
        $source = $read->extractor;

        try {
            if (!$source instanceof FileExtractor) {
                return $source->statistics()->rows->estimate() ?? self::UNKNOWN;
            }

            self::$known ??= new WeakMap();
            /** @var WeakMap<Extractor, array<int, int>> $memory */
            $memory = self::$known;
            $paths = $read->pathFilter();
            [$known, $conditions] = [$memory[$source] ?? [], count($paths?->columns() ?? [])];
            $known[$conditions] ??= self::inFiles($source, $paths, $read->sourceSchema()->count());
            $memory[$source] = $known;

            return $known[$conditions];
        } catch (Exception) {
            // The scan reports what is wrong with its files when it gets to them.
            return self::UNKNOWN;
        }
    }

    /** @return list<Read> */
    private static function reads(LogicalPlan $plan): array
    {
        for ($reads = [], $open = [$plan]; ($source = array_pop($open)?->source()) !== null;) {
            array_push($open, ...$source->inputs);
            array_push($reads, ...$source->node instanceof Read ? [$source->node] : []);
        }

        return $reads;
    }

    private static function inFiles(FileExtractor $source, ?PathFilter $paths, int $columns): int
    {
        if (!$source->isRepeatable()) {
            return self::UNKNOWN;
        }

        $files = $source->files(new Criteria(columns: [], pathFilter: $paths));
        $isSmall = $paths === null && count($files) <= self::SAMPLE_FILES;
        $rows = $isSmall ? $source->statistics()->rows->estimate() : null;

        if ($rows !== null || $files === []) {
            return $rows ?? 0;
        }

        $step = intdiv(count($files), self::SAMPLE_FILES) + 1;
        $sample = array_values(array_filter(
            $files,
            static fn(int $place): bool => ($place % $step) === 0,
            ARRAY_FILTER_USE_KEY,
        ));
        $bytes = $source->storedBytes($sample);
        $rowBytes =
            max(1, $columns) * ($source->skipsByStatistics() ? self::COLUMNAR_CELL_BYTES : self::TEXT_CELL_BYTES);

        return $bytes === null ? self::UNKNOWN : intdiv(intdiv($bytes, count($sample)) * count($files), $rowBytes);
    }
}
