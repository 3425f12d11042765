<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use DateInterval;
use DateTimeInterface;
use Flow\ETL\API\Arguments;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\CacheExtractor;
use Flow\ETL\IO\Extractor\ChainExtractor;
use Flow\ETL\IO\Extractor\MemoryExtractor;
use Flow\ETL\IO\Extractor\Sequence\DateSequence;
use Flow\ETL\IO\Extractor\SequenceExtractor;
use Flow\ETL\IO\Loader\MemoryLoader;
use Flow\ETL\Storage\FilesystemRowsStorage;
use Flow\ETL\Storage\Memory\Memory;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Column\AdaptiveBackend;
use Flow\ETL\Values\Column\Backend;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/**
 * Reads the sources one after another, matching their columns by name.
 *
 * @param Extractor ...$extractors
 */
function from_all(mixed ...$extractors): ChainExtractor
{
    foreach ($extractors as $each) {
        Arguments::expect('from_all', $each, Extractor::class);
    }

    return new ChainExtractor(...$extractors);
}

/**
 * Reads what `cache()` stored under the id, or else the fallback.
 *
 * @param bool $clear whether to delete the entry once it has been read to its end
 * @param ?RowsStorage $cache null for that of the config
 */
function from_cache(
    string $id,
    ?Extractor $fallback_extractor = null,
    bool $clear = false,
    ?RowsStorage $cache = null,
): CacheExtractor {
    return new CacheExtractor($id, $fallback_extractor, $clear, $cache);
}

/** A storage in files, for `cache()` and `from_cache()`, or as the place where an algorithm spills. */
function filesystem_cache(
    string|Path|null $cache_dir = null,
    Filesystem $filesystem = new NativeLocalFilesystem(),
    Backend $backend = new AdaptiveBackend(),
): FilesystemRowsStorage {
    return new FilesystemRowsStorage($filesystem, $cache_dir, $backend);
}

/** Reads the rows that a `Memory` holds. */
function from_memory(Memory $memory): MemoryExtractor
{
    return new MemoryExtractor($memory);
}

/** Adds every row to a `Memory`. */
function to_memory(Memory $memory): MemoryLoader
{
    return new MemoryLoader($memory);
}

/** From `$start` to `$end` inclusive, upwards or downwards. */
function from_sequence_number(
    string $column_name,
    string|int|float $start,
    string|int|float $end,
    int|float $step = 1,
): SequenceExtractor {
    return SequenceExtractor::numbers($column_name, $start, $end, $step);
}

/**
 * The moments from `$start` to `$end`, one interval apart, as `DatePeriod` gives them. Midnights in UTC are dates.
 *
 * @param int $options those of DatePeriod, which leaves `$end` out by default
 */
function from_sequence_date_period(
    string $column_name,
    DateTimeInterface $start,
    DateInterval $interval,
    DateTimeInterface $end,
    int $options = 0,
): SequenceExtractor {
    return SequenceExtractor::dates($column_name, new DateSequence($start, $interval, $end, $options));
}

/**
 * `$start` and that many moments after it, one interval apart.
 *
 * @param int $recurrences how many moments follow the start, as in DatePeriod
 */
function from_sequence_date_period_recurrences(
    string $column_name,
    DateTimeInterface $start,
    DateInterval $interval,
    int $recurrences,
    int $options = 0,
): SequenceExtractor {
    return SequenceExtractor::dates($column_name, new DateSequence($start, $interval, $recurrences, $options));
}
