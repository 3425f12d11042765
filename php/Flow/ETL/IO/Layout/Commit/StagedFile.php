<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

/**
 * A finished file in the staging directory. The commit gives it its name.
 *
 * @internal
 */
final class StagedFile
{
    /** @param list<mixed> $partition physical values of the partition columns */
    public function __construct(
        public readonly string $path,
        public readonly array $partition,
        public readonly int $part,
    ) {}
}
