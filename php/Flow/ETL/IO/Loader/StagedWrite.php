<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Commit\Destination;
use Flow\ETL\IO\Commit\NewDirectories;
use Flow\ETL\IO\Commit\Reads;
use Flow\ETL\IO\Commit\StagingArea;
use Flow\ETL\IO\Stream\Output;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;

/**
 * The files of one run, out of readers' sight until the commit.
 *
 * @internal
 */
final class StagedWrite
{
    /** The path of text that has gone straight to the stream. */
    private const STREAMED = '';

    public readonly NewDirectories $newDirectories;

    /** Set when the one file is written only so that there is one. */
    public bool $hasNoRows = false;

    public Reads $reads;

    private ?StagingArea $area = null;

    /** @var list<StagedFile> */
    private array $files = [];

    private bool $hasStreamed = false;

    private readonly int|false $process;

    private ?StagingArea $scratch = null;

    /** @param ?Output $stream where the one file goes, if the destination is a stream */
    public function __construct(
        public readonly Destination $destination,
        public readonly Filesystem $filesystem,
        public readonly Resources $resources,
        public readonly ?Output $stream = null,
    ) {
        $this->newDirectories = new NewDirectories($filesystem);
        $this->reads = new Reads();
        $this->process = getmypid();
        OpenWrites::add($this);
    }

    /** Covers exit() in the middle of a run, which skips every catch and finally block. */
    public function __destruct()
    {
        $this->release();
    }

    public function add(StagedFile $file): void
    {
        if ($file->path !== self::STREAMED) {
            $this->files[] = $file;
        }
    }

    /** @param string $path from textPath() */
    public function appendText(string $path, string $text): void
    {
        if ($this->stream === null) {
            $this->filesystem->append($path, $text);
        } else {
            $this->stream($text);
        }
    }

    public function area(): StagingArea
    {
        try {
            return $this->area ??= OpenWrites::watch(
                StagingArea::create($this->destination, $this->filesystem, $this->newDirectories),
                $this->newDirectories,
            );
        } catch (RuntimeException $failure) {
            throw WriteException::failed($this->destination->uri, $failure);
        }
    }

    /** Where writers put their files, under any name that does not start with a dot. Created on first use. */
    public function directory(): string
    {
        return $this->isRemote() || $this->stream !== null ? $this->scratch() : $this->area()->directory;
    }

    /** @return list<StagedFile> */
    public function files(): array
    {
        return $this->files;
    }

    /** Whether names that differ only in case are one name in the destination. */
    public function ignoresCase(): bool
    {
        return !$this->isRemote() && $this->area()->ignoresCase();
    }

    /** Whether nothing has been staged or streamed. */
    public function isEmpty(): bool
    {
        return $this->files === [] && !$this->hasStreamed;
    }

    /** Whether this is a forked child's copy of its parent's write. */
    public function isInherited(): bool
    {
        return getmypid() !== $this->process;
    }

    /** Whether the destination is behind a stream wrapper, so that files are written locally first. */
    public function isRemote(): bool
    {
        return !Path::from($this->destination->uri)->isLocal();
    }

    /** Removes the staging directory, and every directory that this run created and published nothing in. */
    public function release(): void
    {
        if (!$this->isInherited()) {
            $this->area?->remove();
            $this->scratch?->remove();

            foreach (OpenWrites::all() as $other) {
                if ($other !== $this && $other->area !== null) {
                    $this->newDirectories->shareParents($other->area->directory, $other->newDirectories);
                }
            }

            $this->newDirectories->removeEmpty();
        }

        OpenWrites::unwatch($this->area);
        OpenWrites::unwatch($this->scratch);
        $this->area = null;
        $this->scratch = null;
        $this->files = [];
    }

    public function stageIn(StagingArea $area): void
    {
        $this->area = OpenWrites::watch($area, $this->newDirectories);
    }

    public function stream(string $text): void
    {
        $this->hasStreamed = true;
        $this->stream?->write($text);
    }

    /** @return list<StagedFile> which are then no longer part of this write */
    public function takeFiles(): array
    {
        [$files, $this->files] = [$this->files, []];

        return $files;
    }

    /** The path for a text writer's file of this number. */
    public function textPath(int $number): string
    {
        return $this->stream === null ? "{$this->directory()}/{$number}" : self::STREAMED;
    }

    private function scratch(): string
    {
        try {
            $this->scratch ??= OpenWrites::watch(
                StagingArea::scratch($this->filesystem, $this->newDirectories),
                $this->newDirectories,
            );
        } catch (RuntimeException $failure) {
            throw WriteException::failed($this->destination->uri, $failure);
        }

        return $this->scratch->directory;
    }
}
