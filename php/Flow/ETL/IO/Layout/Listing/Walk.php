<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\Foundation\OpenBasedir;
use Flow\ETL\IO\Layout\Partition\RunId;
use Flow\Filesystem\Exception\RuntimeException as FilesystemException;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Store;
use Generator;

/**
 * Finds the files of a pattern in a tree, in reading order.
 *
 * It goes level by level: the tree reads all directories of a level at once, and the pruner thins out what they hold
 * before the next level is read. With the extension, a NativeWalk does that, and this is its reference.
 *
 * @internal
 */
final class Walk
{
    private readonly bool $isConfined;

    /** @var array<string, bool> for files with no extension, whether they start as the format's do */
    private array $isOfFormat = [];

    /** @var array<string, array{array{list<string>, list<string>}, list<Entry>}> what was in a directory, and what matched */
    private array $matched = [];

    /** @var array<string, TableFormat> by root */
    private array $tables = [];

    public function __construct(
        private readonly PathPattern $pattern,
        private readonly Store $store,
        private readonly Tree $tree,
        private readonly ?NativeWalk $native,
    ) {
        $this->isConfined = $store instanceof Disk && OpenBasedir::isSet();
    }

    /** @return ?list<Entry> those in the directories that the pruner lets through; null if the pattern matches nothing */
    public function files(?Pruner $pruner = null): ?array
    {
        $root = $this->start();
        $files = $this->native === null
            ? $this->below($root, $pruner)
            : $this->native->files($pruner, $this->enter(...));
        $this->refuseTables(array_column($files ?? [], 'path'));

        return $files;
    }

    /** @return list<Entry> all that the directories on the way to the first file hold, down to this depth */
    public function firstBranch(int $depth): array
    {
        $level = [$this->start()];
        $met = $level;

        try {
            while ($level !== [] && $level[0]->depth < $depth) {
                $level = $this->sortedChildren($level[0]);
                $met = [...$met, ...$level];
            }
        } catch (RuntimeException) {
            // A filter may prune the directory. If none does, the listing meets the same error.
            return $met;
        }

        return $met;
    }

    /** @return Generator<int, Entry> the files of a pattern with no `**`, entering only the directories needed so far */
    public function lazily(?Entry $entry = null): Generator
    {
        $entry ??= $this->start();

        if ($this->isFile($entry)) {
            $this->refuseTables([$entry->path]);

            yield $entry;

            return;
        }

        foreach ($this->sortedChildren($entry) as $child) {
            yield from $this->lazily($child);
        }
    }

    /** @return ?list<Entry> */
    private function below(Entry $root, ?Pruner $pruner): ?array
    {
        $depths = $this->pattern->columnDepths() ?? [];
        $last = count($this->pattern->segments);
        $level = [$root];
        $files = [];
        $hasPruned = false;

        while ($level !== []) {
            $directories = [];

            foreach ($level as $entry) {
                if ($entry->depth === $last) {
                    $files[$entry->path] ??= $entry;
                } else {
                    // Two "**" can reach one directory in several ways.
                    $directories["{$entry->depth}:{$entry->path}"] ??= $entry;
                }
            }

            $kept = $pruner?->directories(array_values($directories), $depths) ?? array_values($directories);
            $hasPruned = $hasPruned || count($kept) < count($directories);
            $this->enter(array_column($kept, 'path'));
            $level = array_merge(...array_map($this->children(...), $kept));
        }

        return $files === [] && !$hasPruned ? null : RunId::inReadingOrder($files);
    }

    /** @return list<Entry> */
    private function children(Entry $directory): array
    {
        $key = "{$directory->depth}:{$directory->path}";
        $contents = $this->tree->contents($directory->path);

        // Planning and reading both come through the directories near the root, which may be wide.
        if (($this->matched[$key][0] ?? null) !== $contents) {
            $this->matched[$key] = [$contents, $this->match($directory, $directory->depth)];
        }

        return $this->matched[$key][1];
    }

    /** @return list<Entry> */
    private function match(Entry $directory, int $depth): array
    {
        $segment = $this->pattern->segments[$depth];
        $isDirectory = $depth < (count($this->pattern->segments) - 1);
        $contents = $this->tree->contents($directory->path);

        // "**" may stand for no directory at all, and stays in force below each one that it takes.
        $isRecursive = $segment->isRecursive();
        $children = $isRecursive ? $this->match($directory, $depth + 1) : [];
        $next = $isRecursive ? $depth : $depth + 1;

        // PHP cannot tell what a link beyond open_basedir leads to, so it is among the files even if it is a directory.
        foreach ($this->isConfined ? $contents[0] : [] as $name) {
            if ($segment->match($name, $isDirectory) !== null) {
                OpenBasedir::check("{$directory->path}/{$name}");
            }
        }

        foreach ($contents[(int) $isDirectory] as $name) {
            $values = $segment->match($name, $isDirectory);
            $path = "{$directory->path}/{$name}";

            if ($values === null || $isRecursive && $this->leadsBack($path)) {
                continue;
            }

            // An object store lists a key with "//" as a directory with no name, which leads back to its parent.
            if ($name === '') {
                throw SourcePathException::doubleSlash($directory->path);
            }

            if (
                $isDirectory
                || $this->pattern->signature === null
                || str_contains($name, '.')
                || $this->isOfFormat($path)
            ) {
                $children[] = new Entry(
                    $path,
                    $next,
                    $values === [] ? $directory->partitions : array_replace($directory->partitions, $values),
                );
            }
        }

        return $children;
    }

    /** @param list<string> $paths */
    private function enter(array $paths): void
    {
        $this->tree->read($paths);

        if ($this->store instanceof ObjectStore && ($this->pattern->signature ?? '') !== '') {
            $this->isOfFormat += Signatures::check(
                $this->store,
                $paths,
                (string) $this->pattern->signature,
                $this->isOfFormat,
            );
        }

        foreach ($this->pattern->refusesTables ? $paths : [] as $path) {
            $subdirectories = $this->tree->contents($path)[1];
            $format = $subdirectories === [] ? null : TableFormat::at($path, $this->store, $subdirectories);

            if ($format !== null) {
                $this->tables[$path] = $format;
            }
        }
    }

    private function isFile(Entry $entry): bool
    {
        return $entry->depth === count($this->pattern->segments);
    }

    /** A file that cannot be read may be one, and its reader will say what is wrong. */
    private function isOfFormat(string $path): bool
    {
        $signature = (string) $this->pattern->signature;

        try {
            return $this->isOfFormat[$path] ??=
                $signature !== ''
                && $this->store->size($path) !== null
                && $this->store->open($path)->read(strlen($signature), 0) === $signature;
        } catch (FilesystemException) {
            return true;
        }
    }

    /** Whether this is a link to a directory that the walk came through, or to one that holds it. */
    private function leadsBack(string $directory): bool
    {
        if (!$this->store instanceof Disk || !$this->store->isLink($directory)) {
            return false;
        }

        $target = $this->store->realPath($directory);

        while ($target !== null && strlen($directory) > max(1, strlen($this->pattern->root))) {
            $directory = dirname($directory);

            if (str_starts_with((string) $this->store->realPath($directory) . '/', rtrim($target, '/') . '/')) {
                return true;
            }
        }

        return false;
    }

    /** @param list<string> $files */
    private function refuseTables(array $files): void
    {
        foreach ($this->tables as $root => $format) {
            if (array_filter($files, static fn(string $path): bool => str_starts_with($path, "{$root}/")) !== []) {
                throw SourcePathException::table($root, $format->name);
            }
        }
    }

    /** @return list<Entry> */
    private function sortedChildren(Entry $directory): array
    {
        $this->enter([$directory->path]);
        $children = [];

        foreach ($this->children($directory) as $child) {
            // With the slash, directories sort as the paths of their files do.
            $children[$this->isFile($child) ? $child->path : "{$child->path}/"] = $child;
        }

        return RunId::inReadingOrder($children);
    }

    private function start(): Entry
    {
        $root = $this->pattern->root;

        if ($this->isConfined) {
            OpenBasedir::check($root === '' ? '/' : $root);
        }

        $table = $this->pattern->refusesTables ? TableFormat::above($root, $this->store) : null;

        if ($table !== null) {
            $this->tables[$table[1]] = $table[0];
        }

        return new Entry($root, 0, $this->pattern->rootPartitions());
    }
}
