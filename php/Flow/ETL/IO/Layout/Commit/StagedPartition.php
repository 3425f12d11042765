<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\Foundation\Exception\WriteException;

/**
 * The new files of one partition, and where they go.
 *
 * @internal
 */
final class StagedPartition
{
    /** @var array<int, string> staged paths, by part number */
    public array $files = [];

    private function __construct(
        public readonly Target $target,
    ) {}

    /** @return list<self> in byte order of their paths, so that racing runs meet at their first common partition */
    public static function allOf(StagedWrite $write): array
    {
        $partitions = [];

        foreach ($write->files() as $file) {
            $target = $write->destination->target($file->partition);
            $partition = $partitions[$target->key()] ?? new self($target);

            if (array_key_exists($file->part, $partition->files)) {
                throw WriteException::sharedPath($target->path($file->part));
            }

            $partition->files[$file->part] = $file->path;
            $partitions[$target->key()] = $partition;
        }

        ksort($partitions, SORT_STRING);
        $keys = array_keys($partitions);
        $twins = array_values(array_diff_key($keys, array_unique(array_map(strtolower(...), $keys))));

        if ($twins !== [] && $write->ignoresCase()) {
            throw WriteException::differsOnlyInCase($twins[0]);
        }

        foreach ($partitions as $partition) {
            ksort($partition->files);
        }

        return array_values($partitions);
    }
}
