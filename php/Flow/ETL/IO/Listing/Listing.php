<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Listing;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\OpenBasedir;
use Flow\Filesystem\Exception\RuntimeException as FilesystemException;
use Flow\Filesystem\Filesystem;
use Generator;

/**
 * Finds the files of a pattern, in byte order of their paths.
 *
 * The walk goes level by level: the reader gets all directories of a level at once, and the pruner thins out what
 * they hold before the next level is read. No directory is read twice, so a plan sees one state of the tree.
 *
 * @internal
 */
final class Listing
{
    /** @var ?list<Entry> */
    private ?array $all = null;

    /** @var array<string, array{list<string>, list<string>}> */
    private array $contents = [];

    public function __construct(
        private readonly PathPattern $pattern,
        private readonly Filesystem $filesystem,
        private readonly DirectoryReader $reader,
    ) {}

    /** @return list<Entry> */
    public function all(): array
    {
        return $this->all ??= $this->walk(null);
    }

    /** @return array<array-key, bool> the partition columns, each with whether it can be null */
    public function columns(): array
    {
        $named = $this->pattern->columnDepths();

        return $named === null ? self::columnsOf($this->all()) : array_fill_keys(array_keys($named), value: true);
    }

    /**
     * @param list<Entry> $files
     *
     * @return array<array-key, bool> their partition columns, each with whether some file has no value for it
     */
    public static function columnsOf(array $files): array
    {
        $filled = [];

        foreach ($files as $file) {
            foreach ($file->partitions as $column => $value) {
                $filled[$column] = ($filled[$column] ?? 0) + (int) ($value !== null);
            }
        }

        return array_map(static fn(int $count): bool => $count < count($files), $filled);
    }

    /** @return Generator<int, Entry> all files, entering no more directories than the files taken so far need */
    public function lazily(): Generator
    {
        $files = $this->pattern->columnDepths() === null ? $this->all() : $this->descend($this->start());
        $isEmpty = true;

        foreach ($files as $file) {
            $isEmpty = false;

            yield $file;
        }

        if ($isEmpty) {
            throw $this->pattern->nothingMatches();
        }
    }

    /** @return list<Entry> */
    public function pruned(Pruner $pruner): array
    {
        return $this->pattern->columnDepths() === null ? $pruner->files($this->all()) : $this->walk($pruner);
    }

    /** @return list<Entry> */
    private function children(Entry $directory, int $depth): array
    {
        $segment = $this->pattern->segments[$depth];
        $isDirectory = $depth < (count($this->pattern->segments) - 1);

        // "**" may stand for no directory at all, and stays in force below each one that it takes.
        $children = $segment->isRecursive() ? $this->children($directory, $depth + 1) : [];
        $next = $segment->isRecursive() ? $depth : $depth + 1;

        // PHP cannot tell what a link beyond open_basedir leads to, so it is among the files even if it is a directory.
        foreach (OpenBasedir::isSet() ? $this->contents[$directory->path][0] : [] as $name) {
            if ($segment->match($name, $isDirectory) !== null) {
                OpenBasedir::check("{$directory->path}/{$name}");
            }
        }

        foreach ($this->contents[$directory->path][(int) $isDirectory] as $name) {
            $values = $segment->match($name, $isDirectory);
            $path = "{$directory->path}/{$name}";

            if ($values !== null && !($segment->isRecursive() && $this->leadsBack($path))) {
                $children[] = new Entry($path, $next, array_replace($directory->partitions, $values));
            }
        }

        return $children;
    }

    /** @return Generator<int, Entry> */
    private function descend(Entry $entry): Generator
    {
        if ($this->isFile($entry)) {
            yield $entry;

            return;
        }

        $this->read([$entry]);
        $children = [];

        foreach ($this->children($entry, $entry->depth) as $child) {
            // With the slash, directories sort as the paths of their files do.
            $children[$this->isFile($child) ? $child->path : "{$child->path}/"] = $child;
        }

        ksort($children, SORT_STRING);

        foreach ($children as $child) {
            yield from $this->descend($child);
        }
    }

    private function isFile(Entry $entry): bool
    {
        return $entry->depth === count($this->pattern->segments);
    }

    /** Whether this is a link to a directory that the walk came through, or to one that holds it. */
    private function leadsBack(string $directory): bool
    {
        $target = $this->filesystem->isLink($directory) ? $this->filesystem->realPath($directory) : null;

        while ($target !== null && strlen($directory) > max(1, strlen($this->pattern->root))) {
            $directory = dirname($directory);

            if (str_starts_with((string) $this->filesystem->realPath($directory) . '/', rtrim($target, '/') . '/')) {
                return true;
            }
        }

        return false;
    }

    /** @param list<Entry> $directories */
    private function read(array $directories): void
    {
        $unread = array_keys(array_diff_key(array_column($directories, 'depth', 'path'), $this->contents));

        // The top of the filesystem is the empty string here, so that its children get one slash.
        $paths = array_map(static fn(string $path): string => $path === '' ? '/' : $path, $unread);

        try {
            $this->contents += $unread === [] ? [] : array_combine($unread, $this->reader->read($paths));
        } catch (FilesystemException $failure) {
            throw new RuntimeException($failure->getMessage(), previous: $failure);
        }
    }

    private function start(): Entry
    {
        OpenBasedir::check($this->pattern->root === '' ? '/' : $this->pattern->root);
        $start = new Entry($this->pattern->root, 0, $this->pattern->rootPartitions());

        // Many stream wrappers can open a file but not tell whether it exists.
        if ($this->isFile($start) && !str_contains($start->path, '://') && !$this->filesystem->exists($start->path)) {
            throw $this->pattern->nothingMatches();
        }

        return $start;
    }

    /** @return list<Entry> */
    private function walk(?Pruner $pruner): array
    {
        $depths = $this->pattern->columnDepths() ?? [];
        $level = [$this->start()];
        $files = [];
        $hasPruned = false;

        while ($level !== []) {
            $directories = [];

            foreach ($level as $entry) {
                if ($this->isFile($entry)) {
                    $files[$entry->path] ??= $entry;
                } else {
                    // Two "**" can reach one directory in several ways.
                    $directories["{$entry->depth}:{$entry->path}"] ??= $entry;
                }
            }

            $kept = $pruner?->directories(array_values($directories), $depths) ?? array_values($directories);
            $hasPruned = $hasPruned || count($kept) < count($directories);
            $this->read($kept);
            $level = array_merge(...array_map(fn(Entry $entry): array => $this->children(
                $entry,
                $entry->depth,
            ), $kept));
        }

        if ($files === [] && !$hasPruned) {
            throw $this->pattern->nothingMatches();
        }

        ksort($files, SORT_STRING);

        return $pruner?->files(array_values($files)) ?? array_values($files);
    }
}
