<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\BatchSize;
use Flow\ETL\Values\Rows\Pieces;
use Generator;
use Throwable;

/**
 * Cuts a source's stream of batches to size.
 *
 * @internal
 */
final class Batches
{
    /** A column costs the same however short it is, so short parts of wide rows are joined when they have this many. */
    private const HELD_COLUMNS = 16_384;

    /**
     * Gives full batches, and a shorter one at the end or before a failure.
     *
     * @param iterable<Rows> $batches
     * @param positive-int|BatchSize $size a number of rows is exact
     *
     * @return Generator<int, Rows>
     */
    public static function ofSize(iterable $batches, int|BatchSize $size, Backend $backend): Generator
    {
        $size = is_int($size) ? new BatchSize(max($size, 1), isExact: true) : $size;
        [$parts, $most, $taken, $room] = [[], null, 0, BatchSize::BYTES];
        $failure = null;

        try {
            foreach ($batches as $rows) {
                $most ??= $size->rowsOf($rows->schema());

                for ($start = 0, $count = $rows->count(); $start < $count; $start += $length) {
                    $length = min($most - $taken, $count - $start);

                    if (!$size->isExact) {
                        [$length, $room] = Pieces::fit($rows, $start, $length, $room);
                    }

                    $parts[] = $rows->slice($start, $length);
                    $taken += $length;

                    if ($taken === $most || $room <= 0) {
                        $full = self::join($parts, $backend);
                        [$parts, $taken, $room] = [[], 0, BatchSize::BYTES];

                        yield $full;
                        unset($full);
                    } elseif (!$size->isExact && (count($parts) * $rows->schema()->count()) > self::HELD_COLUMNS) {
                        $parts = [self::join($parts, $backend)];
                    }
                }
            }
        } catch (Throwable $thrown) {
            $failure = $thrown;
        }

        if ($parts !== []) {
            yield self::join($parts, $backend);
        }

        if ($failure !== null) {
            throw $failure;
        }
    }

    /**
     * Skips $offset rows, and asks for no further batch once it has given $limit.
     *
     * @param iterable<Rows> $batches
     *
     * @return Generator<int, Rows>
     */
    public static function window(iterable $batches, int $offset, ?int $limit): Generator
    {
        $wanted = $limit ?? PHP_INT_MAX;

        if ($wanted === 0) {
            return;
        }

        foreach ($batches as $rows) {
            $skipped = min($offset, $rows->count());
            $length = min($wanted, $rows->count() - $skipped);
            $offset -= $skipped;
            $wanted -= $length;

            if ($length > 0) {
                yield $length === $rows->count() ? $rows : $rows->slice($skipped, $length);
            }

            if ($wanted === 0) {
                return;
            }
        }
    }

    /** @param non-empty-list<Rows> $parts */
    private static function join(array $parts, Backend $backend): Rows
    {
        return count($parts) === 1 ? $parts[0] : Rows::concat($parts[0]->schema(), $backend, ...$parts);
    }
}
