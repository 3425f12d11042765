<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\Filesystem\Path\PartitionPath;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Store;

/**
 * The partitions that a destination holds before a commit, in whatever spelling.
 *
 * @internal
 */
final class ExistingPartitions
{
    /** @var array<string, array<string, list<string>>> the spellings of each value, by directory */
    private array $spellings = [];

    public function __construct(
        private readonly Destination $destination,
        private readonly Store $store,
        private readonly ExistingFiles $files,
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
                fn(Target $target): bool => (
                    $this->destination->endsInColumnDirectory()
                    || $this->files->own($target) !== []
                ),
            )),
            $strays,
        ];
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
                $own = $this->files->own($this->destination->anyTarget($directory));
                $files = [...$files, ...$own, ...$this->filesInPartitions($this->subdirectories($directory))];
            }
        }

        return $files;
    }

    /** @return array<string, list<string>> */
    private function spellings(string $directory, PartitionLevel $level): array
    {
        if (!array_key_exists($directory, $this->spellings)) {
            $this->spellings[$directory] = [];

            foreach ($this->files->names($directory, withDirectories: true) as $name) {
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
                $this->files->names($directory, withDirectories: true),
            ),
            $this->store->isDirectory(...),
        ));
    }
}
