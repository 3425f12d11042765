<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Commit;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Loader\StagedWrite;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;
use Throwable;

/**
 * Publishes a run's staged files. Wherever it stops, each partition holds all its old rows or all its new ones.
 *
 * 1. Sync the staged files.
 * 2. Move them to names that are free. A failure up to the end of this step is undone.
 * 3. Overwrite only: rename new files over the old ones of the same name.
 * 4. Sync the directories.
 * 5. Overwrite only: remove the other old files.
 *
 * @internal
 */
final class Commit
{
    private readonly Filesystem $filesystem;

    /** @var list<string> published files that a failure takes back */
    private array $placed = [];

    /** @var array<string, string> for each old file to replace, where its successor waits */
    private array $replacements = [];

    /** @var array<string, true> old files to remove at the end */
    private array $stale = [];

    private readonly Survey $survey;

    public function __construct(
        private readonly StagedWrite $write,
        private readonly SaveMode $mode,
        private readonly bool $keepOtherFiles,
        private readonly Progress $progress,
    ) {
        $this->filesystem = $write->filesystem;
        $this->survey = new Survey($write->filesystem);
    }

    public function run(): void
    {
        $partitions = array_values(array_filter(StagedPartition::allOf($this->write), $this->admit(...)));

        if ($partitions !== []) {
            try {
                $this->publish($partitions);
            } catch (Throwable $failure) {
                $this->takeBack(0);

                throw $failure;
            }
        } elseif ($this->mode === SaveMode::Overwrite && !$this->write->destination->isPartitioned()) {
            $this->markStale($this->write->destination->target([]));
        }

        foreach (array_keys($this->stale) as $path) {
            $this->filesystem->remove($path);
            $this->progress->tick();
        }

        // Otherwise a power cut could bring old rows back beside the new ones.
        $this->syncDirectories(array_map(dirname(...), array_keys($this->stale)));
    }

    /** Applies the save mode to a partition, and tells whether it is to be written. */
    private function admit(StagedPartition $partition): bool
    {
        if ($this->mode === SaveMode::Overwrite) {
            $this->markStale($partition->target);
        }

        $existing = $this->mustBeNew() ? $this->survey->existing($partition->target) : null;

        if ($existing !== null) {
            $this->refuse($existing);
        }

        return $existing === null;
    }

    /** Old files are noted before anything is published, so a file that another run adds meanwhile stays. */
    private function markStale(Target $target): void
    {
        $this->stale += array_fill_keys($this->survey->replaceable($target, $this->keepOtherFiles), value: true);
    }

    private function mustBeNew(): bool
    {
        return $this->mode === SaveMode::ExceptionIfExists || $this->mode === SaveMode::Ignore;
    }

    /** Gives a staged file a name, unless that name is taken. */
    private function place(string $file, string $path): bool
    {
        try {
            $isPlaced = $this->filesystem->moveIfAbsent($file, $path);
        } catch (RuntimeException $failure) {
            // A run that failed may just have removed the directory, which it had created and found empty.
            $isPlaced = $this->write->newDirectories->create(dirname($path))
                ? $this->filesystem->moveIfAbsent($file, $path)
                : throw $failure;
        }

        if ($isPlaced) {
            $this->placed[] = $path;
        }

        return $isPlaced;
    }

    /** For append(), ignore() and exception_if_exists(), which never replace a file. */
    private function placeNew(StagedPartition $partition): void
    {
        $before = count($this->placed);

        foreach ($partition->files as $part => $file) {
            $path = $partition->target->path($part, $this->mustBeNew() ? null : $this->write->area()->run);

            if (!$this->place($file, $path)) {
                $this->refuse($path);
                $this->takeBack($before);

                return;
            }
        }
    }

    private function placeOverOld(StagedPartition $partition): void
    {
        foreach ($partition->files as $part => $file) {
            $path = $partition->target->path($part);
            $isTaken = array_key_exists($path, $this->stale);
            unset($this->stale[$path]);

            if (!$isTaken && $this->place($file, $path)) {
                continue;
            }

            // Where case is ignored, the old file was listed under another spelling, which now means the new file.
            if (!$isTaken && $this->write->area()->ignoresCase()) {
                $this->stale = array_filter(
                    $this->stale,
                    static fn(string $old): bool => strcasecmp($old, $path) !== 0,
                    ARRAY_FILTER_USE_KEY,
                );
            }

            // Replacing parts one by one would pass through a state with neither set whole. So all new parts
            // become visible first, under the names that append() would give them.
            $waiting = count($partition->files) === 1
                ? $file
                : $partition->target->path($part, $this->write->area()->run);

            if ($waiting !== $file && !$this->place($file, $waiting)) {
                $this->refuse($waiting);
            }

            $this->replacements[$path] = $waiting;
        }
    }

    /** @param non-empty-list<StagedPartition> $partitions */
    private function publish(array $partitions): void
    {
        $this->filesystem->sync(array_merge(...array_map(
            static fn(StagedPartition $partition): array => array_values($partition->files),
            $partitions,
        )));

        $directories = array_map(
            static fn(StagedPartition $partition): string => $partition->target->directory,
            $partitions,
        );
        $directories = array_values(array_unique($directories));
        $missing = array_filter(
            $directories,
            fn(string $directory): bool => !$this->filesystem->exists("{$directory}/"),
        );
        $this->write->area()->journal(array_values($missing));
        $missing = array_flip($missing);

        foreach ($partitions as $partition) {
            $target = $partition->target;
            $isCreated =
                array_key_exists($target->directory, $missing)
                && $this->write->newDirectories->create($target->directory);
            unset($missing[$target->directory]);

            // Creating the directory claims the partition, against runs that use other file names too.
            if (!$isCreated && $target->ownsDirectory && $this->mustBeNew()) {
                $this->refuse($target->directory);
            } elseif ($this->mode === SaveMode::Overwrite) {
                $this->placeOverOld($partition);
            } else {
                $this->placeNew($partition);
            }

            $this->progress->tick();
        }

        $this->replace();
        $parents = $this->write->newDirectories->parents(except: $this->write->directory());
        $this->syncDirectories([...$directories, ...$parents]);
    }

    /** A taken name ends the run, unless the mode is ignore(). */
    private function refuse(string $path): void
    {
        if ($this->mode !== SaveMode::Ignore) {
            throw WriteException::alreadyExists(Path::from($path)->uri());
        }
    }

    private function replace(): void
    {
        $waiting = array_values(array_intersect($this->replacements, $this->placed));
        $this->syncDirectories(array_map(dirname(...), $waiting));

        foreach ($this->replacements as $path => $file) {
            $this->filesystem->move($file, $path);

            // Old rows are gone now, so the new ones must stay whatever happens next.
            $this->placed = [];
            $this->progress->tick();
        }
    }

    /** @param list<string> $directories the top of the filesystem may be spelled as the empty string */
    private function syncDirectories(array $directories): void
    {
        $paths = array_map(static fn(string $path): string => $path === '' ? '/' : $path, $directories);

        if ($paths !== []) {
            $this->filesystem->sync(array_values(array_unique($paths)));
        }
    }

    /** Removes the files placed since there were $count. */
    private function takeBack(int $count): void
    {
        while (count($this->placed) > $count) {
            try {
                $this->filesystem->remove((string) array_pop($this->placed));
            } catch (RuntimeException) {
                // The failure that led here is the one to report, and the other files can still go.
                continue;
            }
        }
    }
}
