<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\Filesystem\Path\PartitionPath;

/**
 * The old files that overwrite() and replace() do away with. Finding them changes nothing.
 *
 * @internal
 */
final class Clearance
{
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
        private readonly OtherFiles $otherFiles,
    ) {}

    public function clear(Target $target): void
    {
        $this->cleared[$target->directory][] = $target;
        $this->stale += array_fill_keys(
            $this->unlessLate($this->existingFiles->own($target), $target->ownsDirectory),
            value: true,
        );
        $this->doAwayWithOthers($this->others($target));
    }

    public function clearAll(ExistingPartitions $partitions): void
    {
        [$targets, $strays] = $partitions->everything();
        array_map($this->clear(...), $targets);
        $this->doAwayWithOthers($strays);
    }

    /** A file that came after the run's sources were listed stays, so no new one may take its name. */
    public function requireNotLate(Placement $placement): void
    {
        foreach ($this->late === [] ? [] : array_keys($placement->files) as $part) {
            if (array_key_exists($placement->target->path($part), $this->late)) {
                throw WriteException::changedSinceRead($placement->target->path($part));
            }
        }
    }

    /** @param list<Placement> $placements all that the commit publishes */
    public function settle(array $placements): void
    {
        if ($this->cleared !== []) {
            $this->conflicts()->assertUnchanged($this->isRewritten(...));
            $this->findEmptied($placements);
        }
    }

    private function conflicts(): ConflictChecker
    {
        return $this->conflicts ??= $this->write->reads->against(
            $this->existingFiles->store,
            $this->write->destination->root,
        );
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

    /**
     * An empty directory would still count as a partition that exists.
     *
     * @param list<Placement> $placements
     */
    private function findEmptied(array $placements): void
    {
        $filled = array_map(static fn(Placement $placement): string => $placement->target->directory, $placements);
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

    /** @return list<string> the visible files in a partition's directory that the destination did not name */
    private function others(Target $target): array
    {
        $names = $target->ownsDirectory ? $this->existingFiles->names($target->directory) : [];
        $others = array_diff($names, $target->ownAmong($names));

        return $this->existingFiles->files($target, array_filter(
            $others,
            static fn(string $name): bool => !PartitionPath::isHidden($name),
        ));
    }
}
