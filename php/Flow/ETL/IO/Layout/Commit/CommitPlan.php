<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\Filesystem\Path;

/**
 * What the save mode makes of a run's files and of those that are there. Making it changes nothing.
 *
 * @internal
 */
final class CommitPlan
{
    /** @var list<Placement> in byte order of their paths */
    public array $placements = [];

    /** @var list<string> directories that may be left empty, children before their parents */
    public array $emptied = [];

    /** @var array<string, true> old files that go, by path. A new file of the same name replaces one */
    public array $stale = [];

    /** @var array<string, true> */
    private array $late = [];

    /** @var array<string, list<Target>> the partitions that lose their old files, by directory */
    private array $cleared = [];

    private ?ConflictChecker $conflicts = null;

    public function __construct(
        private readonly StagedWrite $write,
        private readonly ExistingFiles $existingFiles,
        private readonly SaveMode $mode,
        private readonly OtherFiles $otherFiles,
    ) {
        foreach (StagedPartition::allOf($write) as $partition) {
            $this->admit($partition, $existingFiles->locate($partition->target));
        }

        if ($mode === SaveMode::Replace && $write->destination->isPartitioned()) {
            [$targets, $strays] = $existingFiles->everything();
            array_map($this->clear(...), $targets);
            $this->doAwayWithOthers($strays);
        }

        if ($this->cleared !== []) {
            $this->conflicts()->assertUnchanged($this->isRewritten(...));
            $this->findEmptied();
        }
    }

    /** @param non-empty-list<Target> $spellings */
    private function admit(StagedPartition $partition, array $spellings): void
    {
        $target = $spellings[0];

        if ($this->mode->replacesFiles()) {
            array_map($this->clear(...), $spellings);
        } elseif ($this->mode !== SaveMode::Append || $this->write->hasNoRows) {
            $existing =
                array_values(array_filter(array_map($this->existingFiles->existing(...), $spellings)))[0] ?? null;

            if ($existing !== null && $this->mode === SaveMode::ExceptionIfExists) {
                throw WriteException::alreadyExists(Path::from($existing)->uri());
            }

            // An append of no rows has nothing to add to a destination that is there.
            if ($existing !== null) {
                return;
            }
        }

        $placement = new Placement(
            $target,
            $partition->files,
            $this->existingFiles->nextRun($target),
            $this->existingFiles->own($target),
        );

        foreach ($this->late === [] ? [] : array_keys($partition->files) as $part) {
            if (array_key_exists($target->path($part), $this->late)) {
                throw WriteException::changedSinceRead($target->path($part));
            }
        }

        $this->placements[] = $placement;
    }

    private function clear(Target $target): void
    {
        $this->cleared[$target->directory][] = $target;
        $this->stale += array_fill_keys(
            $this->unlessLate($this->existingFiles->own($target), $target->ownsDirectory),
            value: true,
        );
        $this->doAwayWithOthers($this->existingFiles->others($target));
    }

    private function conflicts(): ConflictChecker
    {
        return $this->conflicts ??= $this->write->reads->against($this->write->store, $this->write->destination->root);
    }

    /** @param list<string> $paths */
    private function doAwayWithOthers(array $paths): void
    {
        $paths = $this->otherFiles === OtherFiles::Keep ? [] : $this->unlessLate($paths, isInPartition: true);

        if ($paths !== [] && $this->otherFiles === OtherFiles::Refuse) {
            throw WriteException::otherFiles($this->write->destination->uri, $paths);
        }

        $this->stale += array_fill_keys($paths, value: true);
    }

    /** An empty directory would still count as a partition that exists. */
    private function findEmptied(): void
    {
        $filled = array_map(
            static fn(Placement $placement): string => $placement->target->directory,
            $this->placements,
        );
        $directories = [...array_keys($this->cleared), ...array_map(dirname(...), array_keys($this->stale))];
        $emptied = [];

        foreach (array_diff(array_unique($directories), $filled) as $directory) {
            for (
                ;
                strlen($directory) > max(1, strlen($this->write->destination->root));
                $directory = dirname($directory)
            ) {
                $emptied[$directory] = true;
            }
        }

        krsort($emptied, SORT_STRING);
        $this->emptied = array_keys($emptied);
    }

    private function isRewritten(string $path): bool
    {
        $slash = (int) strrpos($path, '/');
        $targets = $this->cleared[substr($path, 0, $slash)] ?? [];

        return (
            array_key_exists($path, $this->stale)
            || array_filter(
                $targets,
                fn(Target $target): bool => (
                    $target->ownsDirectory
                    && $this->otherFiles !== OtherFiles::Keep
                    || $target->ownAmong([substr($path, $slash + 1)]) !== []
                ),
            ) !== []
        );
    }

    /**
     * @param list<string> $paths
     *
     * @return list<string>
     */
    private function unlessLate(array $paths, bool $isInPartition): array
    {
        $late = array_filter($paths, fn(string $path): bool => $this->conflicts()->isLate($path, $isInPartition));
        $this->late += array_fill_keys($late, value: true);

        return array_values(array_diff_key($paths, $late));
    }
}
