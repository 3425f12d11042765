<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

/**
 * A directory or file that a walk has reached.
 *
 * @internal
 */
final class Entry
{
    /**
     * @param int $depth how many segments of the pattern are used up; all of them for a file
     * @param array<array-key, ?string> $partitions the values found on the way, by column
     */
    public function __construct(
        public readonly string $path,
        public readonly int $depth,
        public readonly array $partitions,
    ) {}
}
