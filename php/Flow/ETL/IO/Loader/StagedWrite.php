<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Commit\Destination;
use Flow\ETL\IO\Commit\NewDirectories;
use Flow\ETL\IO\Commit\StagingArea;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Filesystem;

/**
 * The files of one run, out of readers' sight until the commit.
 *
 * @internal
 */
final class StagedWrite
{
    public readonly NewDirectories $newDirectories;

    private ?StagingArea $area = null;

    /** @var list<StagedFile> */
    private array $files = [];

    private readonly int|false $process;

    public function __construct(
        public readonly Destination $destination,
        public readonly Filesystem $filesystem,
        public readonly Resources $resources,
    ) {
        $this->newDirectories = new NewDirectories($filesystem);
        $this->process = getmypid();
    }

    /** Covers exit() in the middle of a run, which skips every catch and finally block. */
    public function __destruct()
    {
        $this->release();
    }

    public function add(StagedFile $file): void
    {
        $this->files[] = $file;
    }

    public function area(): StagingArea
    {
        try {
            return $this->area ??= StagingArea::create($this->destination, $this->filesystem, $this->newDirectories);
        } catch (RuntimeException $failure) {
            throw WriteException::failed($this->destination->uri, $failure);
        }
    }

    /** Where writers put their files, under any name that does not start with a dot. Created on first use. */
    public function directory(): string
    {
        return $this->area()->directory;
    }

    /** @return list<StagedFile> */
    public function files(): array
    {
        return $this->files;
    }

    /** Whether this is a forked child's copy of its parent's write. */
    public function isInherited(): bool
    {
        return getmypid() !== $this->process;
    }

    /** Removes the staging directory, and every directory that this run created and published nothing in. */
    public function release(): void
    {
        if (!$this->isInherited()) {
            $this->area?->remove();
            $this->newDirectories->removeEmpty();
        }

        $this->area = null;
        $this->files = [];
    }
}
