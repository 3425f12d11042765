<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Closure;
use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\IO\Stream\FileVersion;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Store;

/**
 * The files that a plan reads, as they were at one moment between commits.
 *
 * It holds no lock. It notes each file's version, sees that no commit is under way, and looks again. If the names are
 * the same, and each file still has its version when it is opened, then all of them were there together.
 *
 * @internal
 */
final class Snapshot
{
    /** After this many listings in vain, it takes the commit lock. */
    private const POLITE_ATTEMPTS = 2;

    private const ATTEMPTS = 20;

    /** @var array<string, true> files that planning may have opened */
    private array $pinned = [];

    /** @var array<string, true> */
    private array $settled = [];

    /** @var array<string, FileVersion|int|string|null> by path; off the disk there is only an ETag or the size */
    private array $versions = [];

    public function __construct(
        private readonly PathPattern $pattern,
        private readonly Store $store,
        private readonly Tree $tree,
    ) {}

    /** Whether a file that was listed for reading has since gone or changed, be it only by growing, in the store as a commit sees it. */
    public function hasChanged(string $path, Store $store): bool
    {
        [$then, $now] = [$this->versions[$path], $this->look($store, $path, mayGrow: false)];

        return $then instanceof FileVersion && $now instanceof FileVersion
            ? !$now->admits($then)
            : $then !== null && $then !== $now;
    }

    /**
     * Whether a file was there when its place was listed; null if that place was not.
     *
     * @param list<string> $names its path from the root down
     */
    public function has(array $names): ?bool
    {
        return $this->tree->has($names);
    }

    /** @return list<string> the files that were listed for reading */
    public function paths(): array
    {
        return array_keys($this->settled);
    }

    /** Notes the version of a file that is opened before the snapshot is taken. */
    public function pin(Entry $file): void
    {
        $this->note([$file]);
        $this->pinned[$file->path] = true;

        if (!$this->tree->isOneFile() && $this->wasGone($file)) {
            throw StreamException::changed($file->path);
        }
    }

    /**
     * @param Closure(bool): ?list<Entry> $walk is told whether the tree has changed since it was last called
     *
     * @return ?list<Entry>
     */
    public function take(Closure $walk): ?array
    {
        $files = $walk(false);
        $isSettled =
            $this->settled !== [] && array_diff_key(array_column($files ?? [], 'depth', 'path'), $this->settled) === [];

        if ($isSettled) {
            return $files;
        }

        $this->note($files ?? []);

        // Only a disk has commit locks, and elsewhere a second listing would only cost requests.
        if (!$this->tree->isOneFile() && $this->store instanceof Disk) {
            $files = $this->confirm($files, $walk);
        }

        $this->tree->settle();
        $this->settled += array_fill_keys(array_column($files ?? [], 'path'), value: true);

        return $files;
    }

    /** What the file must still be when it is opened. One that is read alone may be any version of itself. */
    public function version(Entry $file): ?FileVersion
    {
        $version = $this->versions[$file->path] ?? null;

        return $version instanceof FileVersion && !$this->tree->isOneFile() ? $version : null;
    }

    /**
     * @param ?list<Entry> $files
     * @param Closure(bool): ?list<Entry> $walk
     *
     * @return ?list<Entry>
     */
    private function confirm(?array $files, Closure $walk): ?array
    {
        try {
            for ($attempt = 1; $attempt <= self::ATTEMPTS; $attempt++) {
                [$before, $waits] = [array_column($files ?? [], 'path'), $this->tree->waits];
                $files = $this->tree->refresh() ? $files : $walk(true);
                $isSame =
                    array_column($files ?? [], 'path') === $before
                    && (
                        !in_array(null, $this->versions, strict: true)
                        || array_filter($files ?? [], $this->wasGone(...)) === []
                    );

                if ($waits === $this->tree->waits && $isSame) {
                    return $this->unlessPinnedChanged($files);
                }

                $this->versions = array_intersect_key($this->versions, $this->pinned + $this->settled);
                $this->note($files ?? []);

                // With no commit at work, what changes is the doing of other programs, which promise nothing.
                if ($waits === $this->tree->waits && $this->tree->isHoldingCommits()) {
                    return $this->unlessPinnedChanged($files);
                }

                if ($attempt >= self::POLITE_ATTEMPTS) {
                    $this->tree->holdCommits();
                }
            }
        } finally {
            $this->tree->resumeCommits();
        }

        throw StreamException::changed($this->pattern->uri());
    }

    private function look(Store $store, string $path, bool $mayGrow): FileVersion|int|string|null
    {
        if ($store instanceof Disk) {
            return FileVersion::of($path, $mayGrow);
        }

        $tag = $store instanceof ObjectStore ? $store->object($path)?->tag : null;

        return $this->pattern->segments !== [] ? $tag ?? $store->size($path) : null;
    }

    /** @param list<Entry> $files */
    private function note(array $files): void
    {
        foreach ($files as $file) {
            // A log may grow. A file that a commit wrote never does, so there a longer one is another in its inode.
            $this->versions[$file->path] ??= $this->look(
                $this->store,
                $file->path,
                mayGrow: $file->partitions === [] && preg_match('~(?<!\d)\d{5}(?!\d)[^/]*$~D', $file->path) === 0,
            );
        }
    }

    /**
     * A file that planning holds open is not looked up by its name again.
     *
     * @param ?list<Entry> $files
     *
     * @return ?list<Entry>
     */
    private function unlessPinnedChanged(?array $files): ?array
    {
        foreach (array_keys(array_intersect_key($this->pinned, array_column($files ?? [], 'depth', 'path'))) as $path) {
            $then = $this->versions[$path];

            if ($then instanceof FileVersion && !$then->isStillAt($path)) {
                throw StreamException::changed($path);
            }
        }

        return $files;
    }

    /** Whether a local file has no version because it was missing just then. A pipe or a broken link never has one. */
    private function wasGone(Entry $file): bool
    {
        return (
            $this->versions[$file->path] === null
            && $this->store instanceof Disk
            && (!$this->store->exists($file->path) || FileVersion::of($file->path) !== null)
        );
    }
}
