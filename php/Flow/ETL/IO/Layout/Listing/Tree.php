<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Layout\Lock\CommitLock;
use Flow\ETL\IO\Layout\Lock\LockDirectory;
use Flow\Filesystem\Exception\RuntimeException as FilesystemException;
use Flow\Filesystem\Store\Attributes;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Store;

/**
 * The directories below a pattern's root, as far as they have been read. It waits for the commits that it comes upon.
 *
 * @internal
 */
final class Tree
{
    /** Counts the commits that it has waited for. */
    public int $waits = 0;

    /** @var array<string, array{list<string>, list<string>}> file names and directory names, by directory */
    private array $contents = [];

    /** @var array<string, array<array-key, int>> the same names as keys, once has() has needed them */
    private array $indexes = [];

    /** @var array<string, true> directories that refresh() leaves alone */
    private array $settled = [];

    /** @var array<string, ?string> what each directory was just before it was read */
    private array $stamps = [];

    private ?CommitLock $lock = null;

    public function __construct(
        private readonly PathPattern $pattern,
        private readonly Store $store,
        private readonly DirectoryReader $reader,
    ) {}

    /** @return array{list<string>, list<string>} */
    public function contents(string $directory): array
    {
        return $this->contents[$directory] ?? [[], []];
    }

    /**
     * Whether a path was there when its place was read; null if that place was never read.
     *
     * @param list<string> $names those from the root down
     */
    public function has(array $names): ?bool
    {
        $directory = $this->pattern->root;

        foreach ($names as $name) {
            if (!array_key_exists($directory, $this->settled)) {
                return null;
            }

            $this->indexes[$directory] ??= array_flip(array_merge(...$this->contents[$directory]));

            if (!array_key_exists($name, $this->indexes[$directory])) {
                return false;
            }

            $directory .= "/{$name}";
        }

        return true;
    }

    /** Keeps commits away until resumeCommits(), if the root can be written to. */
    public function holdCommits(): void
    {
        try {
            $this->lock ??= $this->store instanceof Disk ? CommitLock::take($this->pattern->root, $this->store) : null;
        } catch (FilesystemException) {
            return;
        }
    }

    /** A file with nothing beside it is replaced in one step, so its reader has no commit to wait for. */
    public function isOneFile(): bool
    {
        return (
            $this->pattern->segments === []
            || $this->pattern->fileName !== null
            && $this->contents($this->pattern->root)[0] === [$this->pattern->fileName]
        );
    }

    public function isHoldingCommits(): bool
    {
        return $this->lock !== null;
    }

    /** @param list<string> $directories whose files are all pruned, so that only their subdirectories could matter */
    public function passOver(array $directories): void
    {
        foreach ($directories as $directory) {
            if ($this->contents($directory)[1] === []) {
                $this->settled[$directory] = true;
            }
        }
    }

    /** @param list<string> $directories those that have been read are passed over */
    public function read(array $directories): void
    {
        $unread = array_keys(array_diff_key(array_flip($directories), $this->contents));

        try {
            while ($unread !== []) {
                // The top of the filesystem is the empty string here, so that its children get one slash.
                $paths = array_map(static fn(string $path): string => $path === '' ? '/' : $path, $unread);

                $this->stamps = array_combine($unread, $this->stampsOf($paths)) + $this->stamps;

                foreach ($this->reader->read($paths) as $index => $contents) {
                    $this->contents[$unread[$index]] = $contents;
                }

                $unread = array_values(array_filter($unread, $this->waitsFor(...)));
            }
        } catch (FilesystemException $failure) {
            throw new RuntimeException($failure->getMessage(), previous: $failure);
        }
    }

    /** Reads again what may have changed, from the top down, and tells whether all is as it was. */
    public function refresh(): bool
    {
        // The first reading of the root is followed by a look at the commits above, but this one must come after it.
        $this->waits += (int) ($this->lock === null && $this->awaitAbove());
        $directories = array_keys(array_diff_key($this->contents, $this->settled));
        [$before, $levels] = [[], []];

        foreach ($this->stampsOf($directories) as $index => $stamp) {
            $directory = $directories[$index];

            if (
                $stamp === null
                || $stamp !== $this->stamps[$directory]
                || in_array(LockDirectory::NAME, $this->contents[$directory][1], strict: true)
            ) {
                $levels[substr_count($directory, '/')][] = $directory;
                $before[$directory] = $this->contents[$directory];
                unset($this->contents[$directory]);
            }
        }

        ksort($levels);
        array_map($this->read(...), $levels);

        return (
            array_filter(
                $before,
                fn(array $contents, string $directory): bool => $this->contents[$directory] !== $contents,
                ARRAY_FILTER_USE_BOTH,
            ) === []
        );
    }

    public function resumeCommits(): void
    {
        $this->lock?->release();
        $this->lock = null;
    }

    /** What has been read so far stays as it is. */
    public function settle(): void
    {
        $this->settled = array_fill_keys(array_keys($this->contents), value: true);
    }

    private function awaitAbove(): bool
    {
        try {
            return $this->store instanceof Disk && CommitLock::awaitAround($this->pattern->root, $this->store);
        } catch (FilesystemException $failure) {
            throw new RuntimeException($failure->getMessage(), previous: $failure);
        }
    }

    /**
     * @param list<string> $directories
     *
     * @return list<?string>
     */
    private function stampsOf(array $directories): array
    {
        // One file's directory is looked at by its own reader.
        return $this->pattern->fileName === null && $this->store instanceof Disk
            ? Attributes::stamps($directories)
            : array_fill(0, count($directories), null);
    }

    private function waitsFor(string $directory): bool
    {
        $hasWaited = $directory === $this->pattern->root
            ? $this->lock === null && !$this->isOneFile() && $this->awaitAbove()
            : in_array(LockDirectory::NAME, $this->contents[$directory][1], strict: true)
            && $this->store instanceof Disk
            && CommitLock::await($directory, $this->store);
        $this->waits += (int) $hasWaited;

        return $hasWaited;
    }
}
