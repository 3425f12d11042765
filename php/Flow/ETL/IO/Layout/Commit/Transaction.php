<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Closure;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Layout\Lock\Journal;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Ownership;
use Flow\Filesystem\Store\Store;
use Throwable;

/**
 * Carries out a plan. Wherever it stops, each partition holds all its old rows or all its new ones.
 *
 * 1. Move the new files to names that are free. A failure up to the end of this step is undone.
 * 2. Rename new files over the old ones of the same name.
 * 3. Remove the other old files.
 *
 * A Replacement takes the last two steps.
 *
 * @internal
 */
final class Transaction
{
    private readonly ?Disk $disk;

    private readonly Store $store;

    /** @var list<string> published files that a failure takes back */
    private array $placed = [];

    /** Null if the save mode leaves old files alone. */
    private ?Replacement $replacement = null;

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
        $replacement = $plan->clearance === null
            ? null
            : new Replacement($this->write, $this->publisher, $plan->clearance, $this->progress);
        $this->replacement = $replacement;
        $moves = array_map($this->prepare(...), $plan->placements);
        $all = array_merge(...$moves);

        // One step cannot be cut in two.
        $journal = (count($all) + ($replacement?->steps() ?? 0)) > 1 && $openJournal !== null ? $openJournal() : null;

        try {
            $journal?->begin($this->write->area()->directory, $all);
            $directories = $this->placeAll($plan->placements, $moves);

            if ($replacement !== null && $replacement->steps() > 0) {
                $replacement->proceed($journal, $this->placed, $directories);
            } else {
                $this->write->sync($directories);
                $journal?->close();
                $journal = null;
            }
        } catch (Throwable $failure) {
            $this->abandon($journal);

            throw $failure;
        }

        $replacement?->replaceAll(fn() => $this->abandon($journal));
        $replacement?->removeAll();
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
            if ($this->replacement?->addLate($file, $path) === true) {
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
        [$moves, $replacement] = [[], $this->replacement];

        foreach ($placement->files as $part => $file) {
            $path = $placement->target->path($part, $this->mode === SaveMode::Append ? $placement->run : null);
            $isTaken = $replacement !== null && $replacement->takesOver($path);
            $predecessor = $isTaken ? $path : $placement->old[0] ?? null;

            if ($predecessor !== null && $this->disk !== null) {
                Ownership::inherit($file, from: $predecessor);
            }

            $moves += $isTaken ? $replacement->add($placement, $part, $path) : [$path => $file];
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
}
