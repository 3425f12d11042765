<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Layout\Listing\TableFormat;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Path;
use Throwable;

/**
 * Publishes a run's files in an object store, where one object appears in one step but nothing can be renamed. Each
 * step is taken for all files at once:
 *
 * 1. Upload to names that are free. A file whose name an old object has waits under another. A failure is undone.
 * 2. Copy those over the old objects.
 * 3. Remove them, and the other old objects.
 *
 * @internal
 */
final class ObjectCommit
{
    /** S3 copies nothing larger, so such a file is uploaded a second time. */
    private const MOST_COPIED_BYTES = 5 << 30;

    /** @var array<string, string> staged files, by the path of the old object that each replaces */
    private array $replacing = [];

    /** @var array<string, string> by the same paths, where they wait */
    private array $waiting = [];

    public function __construct(
        private readonly StagedWrite $write,
        private readonly ObjectStore $store,
        private readonly SaveMode $mode,
        private readonly OtherFiles $otherFiles,
    ) {}

    /** A copy of the store that has seen, in one round, what a write looks for before its first row. */
    public static function survey(ObjectStore $store, Destination $destination): ObjectStore
    {
        $listed = $store->listed();

        if (!$destination->isPartitioned()) {
            $listed->inventory()->readStart(
                $listed->key($destination->root),
                $destination->target([])->prefix(),
                TableFormat::logs(),
            );
        }

        return $listed;
    }

    /** Lists all that the plan will ask for, in one round for each level of partitions. */
    public function plan(): CommitPlan
    {
        [$destination, $listed] = [$this->write->destination, $this->store->listed()];
        [$inventory, $root] = [$listed->inventory(), $listed->key($destination->root)];
        $targets = array_column(StagedPartition::allOf($this->write), 'target');

        if (!$destination->isPartitioned()) {
            $inventory->readStart($root, $destination->target([])->prefix());
        } elseif ($this->mode === SaveMode::Replace) {
            $inventory->readTree($root);
        } else {
            $below = array_map(static fn(Target $target): array => explode('/', substr(
                $listed->key($target->directory),
                strlen($root),
            )), $targets);

            foreach (array_keys($below[0] ?? []) as $depth) {
                $inventory->readLevels(array_map(
                    static fn(array $names): string => $root . implode('/', array_slice($names, 0, $depth + 1)),
                    $below,
                ));
            }
        }

        return new CommitPlan($this->write, new ExistingFiles($destination, $listed), $this->mode, $this->otherFiles);
    }

    public function run(Progress $progress): void
    {
        $plan = $this->plan();
        $stale = $plan->clearance->stale ?? [];
        $uploads = array_map(fn(Placement $placement): array => $this->uploadsOf(
            $placement,
            $stale,
        ), $plan->placements);
        $stale = array_diff_key($stale, $this->replacing);
        $files = array_merge(...$uploads);

        // The only new object needs no place to wait: it is whole at the moment that the old one goes.
        if (count($files) === 1 && $this->replacing !== []) {
            $this->store->upload($this->replacing, $this->write->resources->memoryBytes, $progress->tick(...));
            $this->store->removeAll(array_keys($stale));

            return;
        }

        $taken = $this->store->createAll($files, $this->write->resources->memoryBytes, $progress->tick(...));

        if ($taken !== []) {
            $this->giveWay($uploads, $taken);
        }

        $this->replaceAll($progress);
        $this->store->removeAll([...array_values($this->waiting), ...array_keys($stale)]);
    }

    /**
     * Another writer has taken these names since the listing.
     *
     * @param list<array<string, string>> $uploads of each partition
     * @param non-empty-list<string> $taken
     */
    private function giveWay(array $uploads, array $taken): void
    {
        $files = array_merge(...$uploads);
        $late = array_intersect_key($files, array_flip($taken));

        if ($this->mode->replacesFiles() && array_intersect($taken, $this->waiting) === []) {
            $this->replacing += $late;

            return;
        }

        $lost = array_filter(
            $uploads,
            fn(array $own): bool => $this->mode !== SaveMode::Ignore || array_intersect_key($own, $late) !== [],
        );
        $this->store->removeAll(array_keys(array_diff_key(array_merge(...$lost), $late)));

        if ($this->mode !== SaveMode::Ignore) {
            throw WriteException::alreadyExists(Path::from($taken[0])->uri());
        }
    }

    private function replaceAll(Progress $progress): void
    {
        $copies = array_filter(
            $this->waiting,
            fn(string $path): bool => (
                (int) $this->write->local->size($this->replacing[$path]) <= self::MOST_COPIED_BYTES
            ),
            ARRAY_FILTER_USE_KEY,
        );

        try {
            $this->store->copyAll($copies, $progress->tick(...));
            $this->store->upload(
                array_diff_key($this->replacing, $copies),
                $this->write->resources->memoryBytes,
                $progress->tick(...),
            );
        } catch (Throwable $failure) {
            // Parts that readers can see stay, since some of their partition's old rows may be gone.
            $this->tryToRemove(array_filter(
                $this->waiting,
                static fn(string $path): bool => basename($path)[0] === '.',
            ));

            throw $failure;
        }
    }

    /** @param array<string, string> $paths */
    private function tryToRemove(array $paths): void
    {
        try {
            $this->store->removeAll(array_values($paths));
        } catch (RuntimeException) {
            return;
        }
    }

    /**
     * @param array<string, true> $stale
     *
     * @return array<string, string> the staged file of each name that is free
     */
    private function uploadsOf(Placement $placement, array $stale): array
    {
        [$uploads, $target] = [[], $placement->target];

        foreach ($placement->files as $part => $file) {
            $path = $target->path($part, $this->mode === SaveMode::Append ? $placement->run : null);

            if (isset($stale[$path])) {
                $this->replacing[$path] = $file;
                // Replacing parts one by one would pass through a state with neither set whole, so those wait in sight.
                $this->waiting[$path] = count($placement->files) > 1
                    ? $target->path($part, $placement->run)
                    : "{$target->directory}/.{$placement->run}-" . basename($path);
            }

            $uploads[$this->waiting[$path] ?? $path] = $file;
        }

        return $uploads;
    }
}
