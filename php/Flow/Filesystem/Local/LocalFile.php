<?php

declare(strict_types=1);

namespace Flow\Filesystem\Local;

use DateTimeImmutable;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Filter;
use Flow\Filesystem\Path\Glob;
use Flow\Filesystem\SourceStream;
use Flow\Filesystem\Store\DirectoryStore;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\NewDirectories;
use Flow\Filesystem\Store\Store;
use Flow\Filesystem\Store\Stores;
use Flow\Filesystem\Store\Warnings;
use Flow\Filesystem\Store\WrapperStore;
use Flow\Filesystem\Stream\Handle;
use Flow\Filesystem\Stream\HandleSource;
use Flow\Filesystem\Stream\Sink;
use Generator;

/**
 * The local filesystem's public methods for one path. Readers and writers go to the store, and never load this.
 *
 * @internal
 */
final readonly class LocalFile
{
    private string $location;

    private Store $store;

    public function __construct(
        Filesystem $filesystem,
        private Path $path,
    ) {
        [$this->store, $located] = Stores::locate($filesystem, $path);
        $this->location = $located->location();
    }

    public function create(): DestinationStream
    {
        $this->createParents();
        $stream = $this->store->create($this->location);

        return new Sink($this->path, $stream->append(...), $stream->close(...));
    }

    /** @return Generator<int, FileStatus> */
    public function list(Filter $filter): Generator
    {
        foreach ($this->matches() as $location) {
            $isFile = !$this->store->isDirectory($location);
            $time = (new Warnings())->during(static fn(): int => (int) filemtime($location));
            $status = new FileStatus(
                $this->path->at(Path::from($location)->path()),
                $isFile,
                $this->store->size($location),
                $time === 0 ? null : new DateTimeImmutable("@{$time}"),
            );

            if ($filter->accept($status)) {
                yield $status;
            }
        }
    }

    public function moveTo(self $to): bool
    {
        if (!$this->store->exists($this->location)) {
            return false;
        }

        $to->createParents();
        $this->store->move($this->location, $to->location);

        return true;
    }

    public function read(): SourceStream
    {
        return new HandleSource($this->path, $this->location);
    }

    public function remove(bool $recursive): bool
    {
        $hasRemoved = false;

        // Children before their parents.
        foreach (array_reverse($this->matches()) as $location) {
            $hasRemoved = Stores::removeTree($this->store, $location, $recursive) || $hasRemoved;
        }

        return $hasRemoved;
    }

    /** @param 'wb'|'ab' $mode */
    public function write(string $mode): DestinationStream
    {
        $this->createParents();

        return Sink::of($this->path, Handle::open($this->location, $mode));
    }

    private function createParents(): void
    {
        [$store, $parent] = [$this->store, dirname($this->location)];

        if ($store instanceof DirectoryStore && !$store->isDirectory($parent) && $this->hasDirectoriesAbove($parent)) {
            (new NewDirectories($store))->create($parent);
        }
    }

    /** An object store lists a directory that is not there, and a wrapper that only opens files knows of none. */
    private function hasDirectoriesAbove(string $missing): bool
    {
        $store = $this->store;

        if (!$store instanceof WrapperStore) {
            return true;
        }

        for ($above = dirname($missing); str_contains($above, '://'); $above = dirname($above)) {
            if ($store->isDirectory($above)) {
                return !$store->canList($missing);
            }
        }

        return false;
    }

    /** @return list<string> a path that exists as written is no pattern */
    private function matches(): array
    {
        if ($this->store->exists($this->location)) {
            return [$this->location];
        }

        $root = Glob::root($this->location);

        $rest = Glob::segments(substr($this->location, strlen($root)));
        $found = $root === $this->location ? [] : array_unique(iterator_to_array($this->walk($root, $rest), false));
        sort($found, SORT_STRING);

        return $found;
    }

    /**
     * @param list<string> $segments
     *
     * @return Generator<int, string>
     */
    private function walk(string $directory, array $segments): Generator
    {
        [$store, $segment, $rest] = [$this->store, $segments[0], array_slice($segments, 1)];

        if ($segment === '**') {
            yield from $this->walk($directory, $rest);
        }

        foreach (array_diff($store->names($directory), ['']) as $name) {
            $path = "{$directory}/{$name}";

            if (!Glob::fitsName($segment, $name)) {
                continue;
            }

            // A link may lead back to where the walk came from.
            if ($rest === []) {
                yield $path;
            } elseif (
                $store->isDirectory($path) && !($segment === '**' && $store instanceof Disk && $store->isLink($path))
            ) {
                yield from $this->walk($path, $segment === '**' ? $segments : $rest);
            }
        }
    }
}
