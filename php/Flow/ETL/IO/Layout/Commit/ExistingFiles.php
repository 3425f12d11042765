<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Closure;
use Flow\ETL\IO\Layout\Partition\RunId;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path\PartitionPath;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Store;
use Flow\Filesystem\Store\WrapperStore;

/**
 * What a destination holds before a commit. Each directory is listed once, however many partitions share it.
 *
 * @internal
 */
final class ExistingFiles
{
    /** @var array<string, array{list<string>, list<string>}> by directory: normalized names in byte order, and the names */
    private array $sorted = [];

    /** @var array<string, list<string>> by directory, with a final slash if its subdirectories were asked for */
    private array $names = [];

    /** @var array<string, array<string, list<string>>> the spellings of each value, by directory */
    private array $spellings = [];

    /**
     * @param ?Closure(string): mixed $beforeListing is told of each directory below the root
     * @param bool $isBlind whether the store may have no way to list
     */
    public function __construct(
        private readonly Destination $destination,
        private readonly Store $store,
        private readonly ?Closure $beforeListing = null,
        private readonly bool $isBlind = false,
    ) {}

    /**
     * @return array{list<Target>, list<string>} all partitions that there are, and the destination's files in
     *     directories of other columns
     */
    public function everything(): array
    {
        [$directories, $strays] = [[$this->destination->root], []];

        foreach ($this->destination->levels as $level) {
            $children = array_merge(...array_map($this->subdirectories(...), $directories));
            $directories = array_values(array_filter($children, static fn(string $path): bool => $level->fits(basename(
                $path,
            ))));
            $strays = [...$strays, ...$this->filesInPartitions(array_values(array_diff($children, $directories)))];
        }

        $targets = array_map($this->destination->anyTarget(...), $directories);

        // Any directory fits a bare placeholder, so there only the destination's files show that it is a partition.
        return [
            array_values(array_filter(
                $targets,
                fn(Target $target): bool => $this->destination->endsInColumnDirectory() || $this->own($target) !== [],
            )),
            $strays,
        ];
    }

    /** The path that shows that the partition exists, if it does. */
    public function existing(Target $target): ?string
    {
        if ($target->ownsDirectory && $this->store->exists($target->directory)) {
            return $target->directory;
        }

        if ($this->isBlind && $this->store->exists($target->path(0))) {
            return $target->path(0);
        }

        return $target->ownsDirectory ? null : $this->own($target)[0] ?? null;
    }

    /**
     * Finds a partition by its values, since tools and releases escape them differently.
     *
     * @return non-empty-list<Target> the partition in each spelling that it has; the first is the one to write to
     */
    public function locate(Target $target): array
    {
        $directories = [$this->destination->root];
        $names = explode('/', substr($target->directory, strlen($this->destination->root) + 1));

        foreach ($this->destination->levels as $depth => $level) {
            $key = $level->key($names[$depth]);
            $found = [];

            foreach ($directories as $parent) {
                foreach ($this->spellings($parent, $level)[$key] ?? [] as $name) {
                    $found[] = "{$parent}/{$name}";
                }
            }

            if ($found === []) {
                return [$target->in(implode('/', [$directories[0], ...array_slice($names, $depth)]))];
            }

            // The last is read last, which is where appended rows belong.
            rsort($found, SORT_STRING);
            $directories = $found;
        }

        return array_map($target->in(...), $directories);
    }

    /** An id that sorts after those of the partition's appended files. */
    public function nextRun(Target $target): string
    {
        $ids = array_map(static fn(string $path): string => RunId::split($path)[1] ?? '', $this->own($target));
        rsort($ids, SORT_STRING);

        return RunId::next(after: $ids[0] ?? '');
    }

    /** @return list<string> the visible files in a partition's directory that the destination did not name */
    public function others(Target $target): array
    {
        $names = $target->ownsDirectory ? $this->names($target->directory) : [];
        $others = array_diff($names, $target->ownAmong($names));

        return $this->files($target, array_filter(
            $others,
            static fn(string $name): bool => !PartitionPath::isHidden($name),
        ));
    }

    /** @return list<string> the paths of the partition's files that have the destination's name */
    public function own(Target $target): array
    {
        [$keys, $names] = $this->sorted($target);
        $prefix = $target->prefix();

        // Thousands of partitions can share a directory, so each finds its range of the names by bisection.
        for ($start = 0, $end = count($keys); $start < $end;) {
            $middle = ($start + $end) >> 1;
            [$start, $end] = strcmp($keys[$middle], $prefix) < 0 ? [$middle + 1, $end] : [$start, $middle];
        }

        while ($end < count($keys) && str_starts_with($keys[$end], $prefix)) {
            $end++;
        }

        return (
            $start === $end ? [] : $this->files($target, $target->ownAmong(array_slice($names, $start, $end - $start)))
        );
    }

    /**
     * @param array<int, string> $names
     *
     * @return list<string>
     */
    private function files(Target $target, array $names): array
    {
        return array_values(array_filter(
            array_map(static fn(string $name): string => "{$target->directory}/{$name}", $names),
            fn(string $path): bool => !$this->store->isDirectory($path),
        ));
    }

    /**
     * @param list<string> $directories
     *
     * @return list<string> the destination's files in those of them that are `column=value`, and further down
     */
    private function filesInPartitions(array $directories): array
    {
        $files = [];

        foreach ($directories as $directory) {
            if (
                PartitionPath::parse(basename($directory)) !== []
                && !($this->store instanceof Disk && $this->store->isLink($directory))
            ) {
                $own = $this->own($this->destination->anyTarget($directory));
                $files = [...$files, ...$own, ...$this->filesInPartitions($this->subdirectories($directory))];
            }
        }

        return $files;
    }

    /** @return list<string> none where a stream wrapper has no way to list */
    private function names(string $directory, bool $withDirectories = false): array
    {
        $key = $withDirectories ? "{$directory}/" : $directory;

        if (!array_key_exists($key, $this->names)) {
            if ($this->beforeListing !== null && $directory !== $this->destination->root) {
                ($this->beforeListing)($directory);
            }

            try {
                $names = $withDirectories ? $this->store->names($directory) : $this->store->fileNames($directory);
            } catch (RuntimeException $failure) {
                $names = $this->store instanceof WrapperStore && str_contains($failure->getMessage(), 'call failed')
                    ? []
                    : throw $failure;
            }

            $this->names[$key] = array_values(array_diff($names, ['']));
        }

        return $this->names[$key];
    }

    /** @return array{list<string>, list<string>} */
    private function sorted(Target $target): array
    {
        if (!array_key_exists($target->directory, $this->sorted)) {
            $names = $this->names($target->directory);
            $keys = $target->hasValueInName ? array_map($target->normalize(...), $names) : $names;
            asort($keys, SORT_STRING);
            $this->sorted[$target->directory] = [
                array_values($keys),
                array_map(static fn(int $index): string => $names[$index], array_keys($keys)),
            ];
        }

        return $this->sorted[$target->directory];
    }

    /** @return array<string, list<string>> */
    private function spellings(string $directory, PartitionLevel $level): array
    {
        if (!array_key_exists($directory, $this->spellings)) {
            $this->spellings[$directory] = [];

            foreach ($this->names($directory, withDirectories: true) as $name) {
                $this->spellings[$directory][$level->key($name)][] = $name;
            }
        }

        return $this->spellings[$directory];
    }

    /** @return list<string> */
    private function subdirectories(string $directory): array
    {
        return array_values(array_filter(
            array_map(
                static fn(string $name): string => "{$directory}/{$name}",
                $this->names($directory, withDirectories: true),
            ),
            $this->store->isDirectory(...),
        ));
    }
}
