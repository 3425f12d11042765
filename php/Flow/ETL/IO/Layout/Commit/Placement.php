<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

/**
 * The new files of a partition that the save mode has admitted.
 *
 * @internal
 */
final class Placement
{
    /**
     * @param array<int, string> $files staged paths, by part number
     * @param string $run for the names that are to be free
     * @param list<string> $old the partition's files of the destination's name
     */
    public function __construct(
        public readonly Target $target,
        public readonly array $files,
        public readonly string $run,
        public readonly array $old,
    ) {}
}
