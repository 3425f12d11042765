<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Commit;

use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Loader\StagedWrite;

/**
 * Publishes a run's staged files: syncs them, waits for its turn, applies the save mode and makes the changes.
 *
 * @internal
 */
final class Commit
{
    public function __construct(
        private readonly StagedWrite $write,
        private readonly SaveMode $mode,
        private readonly OtherFiles $otherFiles,
    ) {}

    /** Throws what the save mode would, as things stand. */
    public function check(): void
    {
        $survey = new Survey($this->write->destination, new Publisher($this->write->filesystem));

        new Plan($this->write, $survey, $this->mode, $this->otherFiles);
    }

    public function run(Publisher $publisher, Progress $progress): void
    {
        [$destination, $filesystem] = [$this->write->destination, $this->write->filesystem];
        $files = array_column($this->write->files(), 'path');

        if ($files === [] && ($this->mode !== SaveMode::Replace || !$filesystem->exists("{$destination->root}/"))) {
            return;
        }

        if (!$this->write->isRemote()) {
            $filesystem->sync($files);
        }

        // A heartbeat may write a file of its own in the middle of a commit, and cannot wait for that to end.
        $isAside = Turn::isHeldHere() && !$destination->isPartitioned() && !$destination->hasParts();
        $turn = $isAside ? null : Turn::take($destination->root, $filesystem, $progress);

        try {
            // A run that has died since this one began may have left an empty directory, which is no partition.
            if ($turn !== null && $destination->isPartitioned()) {
                StagingArea::clearDead($destination->root, $filesystem);
            }

            $awaitInner = static fn(string $directory): bool => Turn::await($directory, $filesystem, $progress);
            $survey = new Survey($destination, $publisher, $turn === null ? null : $awaitInner);
            $plan = new Plan($this->write, $survey, $this->mode, $this->otherFiles);
            $journal = $turn === null ? null : new Journal($destination->root, $filesystem);

            (new Changes($this->write, $publisher, $this->mode, $progress))->make($plan, $journal);
        } finally {
            $turn?->release();
        }
    }
}
