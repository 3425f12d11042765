<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\Filesystem\Store\Store;

/**
 * Where the loaders of one run are about to publish. Each commits alone, so a later one would take the files of an
 * earlier one for old data, and remove them or skip its own rows.
 *
 * @internal
 */
final class WriteSet
{
    /** @var array<array-key, array<string, array<string, Target>>> by store, by directory, then by key */
    private array $taken = [];

    /** @param list<Target> $targets all those of one loader */
    public function add(
        Store $store,
        Destination $destination,
        array $targets,
        SaveMode $mode,
        OtherFiles $otherFiles,
    ): void {
        $id = $store->identity();
        $sharesDirectories = $mode->replacesFiles() && $otherFiles === OtherFiles::Keep;

        foreach ($mode === SaveMode::Replace ? array_merge(...array_values($this->taken[$id] ?? [])) : [] as $earlier) {
            if ($destination->covers($earlier, withOtherFiles: !$sharesDirectories)) {
                throw WriteException::twoLoaders($earlier->key());
            }
        }

        foreach ($mode === SaveMode::Append ? [] : $targets as $target) {
            $taken = $this->taken[$id][$target->directory] ?? [];

            if (isset($taken[$target->key()])) {
                throw WriteException::twoLoaders($target->key());
            }

            if ($taken !== [] && $target->ownsDirectory && !$sharesDirectories) {
                throw WriteException::twoLoaders($target->directory);
            }
        }

        foreach ($targets as $target) {
            $this->taken[$id][$target->directory][$target->key()] = $target;
        }
    }
}
