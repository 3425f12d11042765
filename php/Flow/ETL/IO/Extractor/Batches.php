<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Generator;
use Throwable;

/**
 * Cuts a source's stream of batches to size.
 *
 * @internal
 */
final class Batches
{
    /**
     * Gives batches of exactly $size rows, and a shorter one at the end or before a failure.
     *
     * @param iterable<Rows> $batches
     * @param positive-int $size
     *
     * @return Generator<int, Rows>
     */
    public static function ofSize(iterable $batches, int $size, Backend $backend): Generator
    {
        $parts = [];
        $missing = $size;
        $failure = null;

        try {
            foreach ($batches as $rows) {
                for ($start = 0, $count = $rows->count(); $start < $count; $start += $length) {
                    $length = min($missing, $count - $start);
                    $parts[] = $length === $count ? $rows : $rows->slice($start, $length);
                    $missing -= $length;

                    if ($missing === 0) {
                        $full = self::join($parts, $backend);
                        [$parts, $missing] = [[], $size];

                        yield $full;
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
