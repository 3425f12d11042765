<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Closure;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\OpenBasedir;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Layout\Lock\Journal;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Attributes;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Store;
use Throwable;

/**
 * Carries out a plan. Wherever it stops, each partition holds all its old rows or all its new ones.
 *
 * 1. Move the new files to names that are free. A failure up to the end of this step is undone.
 * 2. Rename new files over the old ones of the same name.
 * 3. Remove the other old files.
 *
 * @internal
 */
final class Transaction
{
    private readonly ?Disk $disk;

    private readonly Store $store;

    /** @var list<string> published files that a failure takes back */
    private array $placed = [];

    /** @var array<string, string> for each old file to replace, where its successor waits */
    private array $replacements = [];

    /** @var array<string, true> old files to remove at the end */
    private array $stale = [];

    public function __construct(
        private readonly StagedWrite $write,
        private readonly Publisher $publisher,
        private readonly SaveMode $mode,
        private readonly Progress $progress,
    ) {
        $this->store = $write->store;
        $this->disk = $write->disk;
    }

    /** @param ?Closure(): Journal $openJournal null where there is no commit lock */
    public function make(CommitPlan $plan, ?Closure $openJournal): void
    {
        $this->stale = $plan->stale;
        $moves = array_map($this->prepare(...), $plan->placements);
        $all = array_merge(...$moves);

        // One step cannot be cut in two.
        $journal =
            (count($all) + count($this->replacements) + count($this->stale)) > 1 && $openJournal !== null
                ? $openJournal()
                : null;

        try {
            $journal?->begin($this->write->area()->directory, $all);
            $directories = $this->placeAll($plan->placements, $moves);
            $removals = [
                ...array_keys($this->stale),
                ...array_map(static fn(string $path): string => "{$path}/", $plan->emptied),
            ];

            if ($this->replacements !== [] || $this->stale !== []) {
                // A file that went to the target of a link may have been copied there.
                $this->sync(array_values(array_filter($this->placed, static fn(string $path): bool => str_ends_with(
                    $path,
                    '.tmp',
                ))));
                $this->sync($this->placed === [] ? [] : $directories);
                $journal?->proceed($this->write->area()->directory, $this->replacements, $removals);
            } else {
                $this->sync($directories);
                $journal?->close();
                $journal = null;
            }
        } catch (Throwable $failure) {
            $this->abandon($journal);

            throw $failure;
        }

        $this->replaceAll($journal);
        $this->removeAll($plan->emptied);
        $journal?->close();
    }

    /** The failure that led here is the one to report, and the journal stays if anything is left to take back. */
    private function abandon(?Journal $journal): void
    {
        try {
            $journal?->retreat();

            if ($this->takeBack(0)) {
                $journal?->close();
            }
        } catch (RuntimeException) {
            return;
        }
    }

    /** Gives a staged file a name, unless that name is taken. */
    private function place(string $file, string $path): bool
    {
        try {
            $isPlaced = $this->publisher->place($file, $path);
        } catch (RuntimeException $failure) {
            // A run that failed may just have removed the directory, which it had created and found empty.
            $isPlaced = $this->publisher->hasDirectories
            && $this->write->newDirectories?->create(dirname($path)) === true
                ? $this->publisher->place($file, $path)
                : throw $failure;
        }

        if ($isPlaced) {
            $this->placed[] = $path;
        }

        return $isPlaced;
    }

    /**
     * @param list<Placement> $placements
     * @param list<array<string, string>> $moves for each, the staged file of each free name
     *
     * @return list<string> the directories that have changed
     */
    private function placeAll(array $placements, array $moves): array
    {
        $directories = array_values(array_unique(array_column(array_column($placements, 'target'), 'directory')));

        $missing = $this->publisher->hasDirectories
            ? array_flip(array_filter($directories, fn(string $path): bool => !$this->store->exists("{$path}/")))
            : [];

        if ($missing !== [] && $this->disk !== null) {
            $this->write->area()->journal(array_keys($missing));
        }

        foreach ($placements as $index => $placement) {
            $directory = $placement->target->directory;
            $isCreated =
                array_key_exists($directory, $missing) && $this->write->newDirectories?->create($directory) === true;
            unset($missing[$directory]);
            $mustBeNew = $this->mode === SaveMode::ExceptionIfExists || $this->mode === SaveMode::Ignore;

            // Creating the directory reserves the partition, against writers that take no lock too.
            if (!$isCreated && $mustBeNew && $placement->target->ownsDirectory && $this->publisher->hasDirectories) {
                $this->refuse($directory);
            } else {
                $this->placePartition($moves[$index]);
            }

            $this->progress->tick();
        }

        return (
            $placements === [] || $this->disk === null
                ? []
                : [
                    ...$directories,
                    ...($this->write->newDirectories?->parents(except: $this->write->directory()) ?? []),
                ]
        );
    }

    /** @param array<string, string> $moves */
    private function placePartition(array $moves): void
    {
        $before = count($this->placed);

        foreach ($moves as $path => $file) {
            if ($this->place($file, $path)) {
                continue;
            }

            // A writer that takes no lock has just taken the name.
            if ($this->mode->replacesFiles() && !in_array($path, $this->replacements, strict: true)) {
                $this->replacements[$path] = $file;

                continue;
            }

            $this->refuse($path);
            $this->takeBack($before);

            return;
        }
    }

    /** @return array<string, string> the staged file of each name that is free; the others wait as replacements */
    private function prepare(Placement $placement): array
    {
        $moves = [];

        foreach ($placement->files as $part => $file) {
            $path = $placement->target->path($part, $this->mode === SaveMode::Append ? $placement->run : null);
            $isTaken = $this->mode->replacesFiles() && $this->takesOver($path);
            $predecessor = $isTaken ? $path : $placement->old[0] ?? null;

            if ($predecessor !== null && $this->disk !== null) {
                Attributes::inherit($file, from: $predecessor);
            }

            if (!$isTaken) {
                $moves[$path] = $file;

                continue;
            }

            if (
                $this->disk !== null
                && ($this->write->destination->isPartitioned() || $this->write->destination->hasParts())
            ) {
                Attributes::postdate($file, $path);
            }

            // Replacing parts one by one would pass through a state with neither set whole. So all new parts become
            // visible first, under the names that append() would give them.
            $waits = count($placement->files) > 1 && $this->publisher->canRename;
            $waiting = $waits ? $placement->target->path($part, $placement->run) : $file;

            // An upload can fail half way, so all are done before the first old file goes.
            if (!$waits && $this->publisher->upload !== null && $this->publisher->canRename) {
                $waiting = "{$placement->target->directory}/.{$placement->run}-" . basename($path);
            }

            if ($this->disk !== null && $this->disk->isLink($path)) {
                // size() goes through the system, which refuses links that other users have planted in /tmp.
                OpenBasedir::check($path);
                $path = (
                    $this->disk->size($path) === null ? null : $this->disk->realPath($path)
                ) ?? throw WriteException::brokenLink($path);

                // The link may lead to another file system, where only a file that is there already can be renamed.
                $waiting = dirname($path) . '/.' . basename($path) . "-{$placement->run}.tmp";
                unset($this->stale[$path]);
            }

            if (array_key_exists($path, $this->replacements)) {
                throw WriteException::sharedPath($path);
            }

            $moves += $waiting === $file ? [] : [$waiting => $file];
            $this->replacements[$path] = $waiting;
        }

        return $moves;
    }

    /** A taken name ends the run, unless the mode is ignore(). */
    private function refuse(string $path): void
    {
        if ($this->mode !== SaveMode::Ignore) {
            throw WriteException::alreadyExists(Path::from($path)->uri());
        }
    }

    /** @param list<string> $emptied */
    private function removeAll(array $emptied): void
    {
        foreach (array_keys($this->stale) as $path) {
            $this->store->remove($path);
            $this->progress->tick();
        }

        $removed = array_filter($emptied, $this->store->removeDirectory(...));

        // Otherwise a power cut could bring old rows back beside the new ones.
        $this->sync(array_values(array_diff(array_map(dirname(...), [
            ...array_keys($this->stale),
            ...$removed,
        ]), $removed)));
    }

    private function replaceAll(?Journal $journal): void
    {
        $isFirst = true;

        foreach ($this->replacements as $path => $file) {
            try {
                $this->publisher->replace($file, $path);
            } catch (RuntimeException $failure) {
                // Once old rows are gone the new ones must stay, and the journal lets the next run finish.
                if ($isFirst) {
                    $this->abandon($journal);
                }

                throw $failure;
            }

            $isFirst = false;
            $this->progress->tick();
        }

        $this->sync(array_map(dirname(...), array_keys($this->replacements)));
    }

    /** @param list<string> $paths the top of the filesystem may be spelled as the empty string */
    private function sync(array $paths): void
    {
        $paths = array_map(static fn(string $path): string => $path === '' ? '/' : $path, $paths);

        if ($paths !== []) {
            $this->disk?->sync(array_values(array_unique($paths)));
        }
    }

    /** Removes the files placed since there were $count, and tells whether all are gone. */
    private function takeBack(int $count): bool
    {
        $isClean = true;

        while (count($this->placed) > $count) {
            try {
                $this->store->remove((string) array_pop($this->placed));
            } catch (RuntimeException) {
                $isClean = false;
            }
        }

        return $isClean;
    }

    /** Whether a file has this name, which the new one then takes over. */
    private function takesOver(string $path): bool
    {
        $isListed = array_key_exists($path, $this->stale);
        unset($this->stale[$path]);

        if ($isListed || !$this->store->exists($path)) {
            return $isListed;
        }

        // Where case is ignored, the old file was listed under another spelling, which now means the new file.
        if ($this->write->ignoresCase()) {
            $isOther = static fn(string $old): bool => strcasecmp($old, $path) !== 0;
            $this->stale = array_filter($this->stale, $isOther, ARRAY_FILTER_USE_KEY);
        }

        return true;
    }
}
