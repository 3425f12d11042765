<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Layout\Lock\CommitLock;
use Flow\ETL\IO\Layout\Lock\Journal;
use Flow\Filesystem\Objects\ObjectStore;

/**
 * Publishes a run's staged files: syncs them, takes the commit lock, applies the save mode and makes the changes.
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
        if ($this->write->store instanceof ObjectStore) {
            (new ObjectCommit($this->write, $this->write->store, $this->mode, $this->otherFiles))->plan();

            return;
        }

        $existingFiles = new ExistingFiles($this->write->destination, $this->write->store);

        new CommitPlan($this->write, $existingFiles, $this->mode, $this->otherFiles);
    }

    public function run(Publisher $publisher, Progress $progress): void
    {
        [$destination, $store, $disk] = [$this->write->destination, $this->write->store, $this->write->disk];
        $files = array_column($this->write->files(), 'path');

        if ($files === [] && ($this->mode !== SaveMode::Replace || !$store->exists("{$destination->root}/"))) {
            return;
        }

        if ($store instanceof ObjectStore) {
            (new ObjectCommit($this->write, $store, $this->mode, $this->otherFiles))->run($progress);

            return;
        }

        $disk?->sync($files);

        // A heartbeat may write a file of its own in the middle of a commit, and cannot wait for that to end.
        $isAside =
            $disk !== null && CommitLock::isHeldHere() && !$destination->isPartitioned() && !$destination->hasParts();
        $lock = $isAside || $disk === null ? null : CommitLock::take($destination->root, $disk, $progress);
        [$journal, $awaitInner] = [null, null];

        try {
            if ($lock !== null && $disk !== null) {
                $journal = static fn(): Journal => new Journal($destination->root, $disk);
                $awaitInner = static fn(string $directory): bool => CommitLock::await($directory, $disk, $progress);

                // A run that has died since this one began may have left an empty directory, which is no partition.
                if ($destination->isPartitioned()) {
                    StagingArea::clearDead($destination->root, $disk);
                }
            }

            $existingFiles = new ExistingFiles($destination, $store, $awaitInner, isBlind: !$publisher->canRename);
            $plan = new CommitPlan($this->write, $existingFiles, $this->mode, $this->otherFiles);

            (new Transaction($this->write, $publisher, $this->mode, $progress))->make($plan, $journal);
        } finally {
            $lock?->release();
        }
    }
}
