<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Stream\Output;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Store\DirectoryStore;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\LocalDisk;
use Flow\Filesystem\Store\NewDirectories;
use Flow\Filesystem\Store\Store;

/**
 * The files of one run, out of readers' sight until the commit.
 *
 * @internal
 */
final class StagedWrite
{
    /** The path of text that has gone straight to the stream. */
    private const STREAMED = '';

    /** The destination's store, if that is a disk. */
    public readonly ?Disk $disk;

    /** Where writers put their files. */
    public readonly Disk $local;

    /** Null for a store in which nothing is staged. */
    public readonly ?NewDirectories $newDirectories;

    /** Set when the one file is written only so that there is one. */
    public bool $hasNoRows = false;

    public ReadSet $reads;

    private ?StagingArea $area = null;

    /** @var list<StagedFile> */
    private array $files = [];

    private bool $hasStreamed = false;

    private readonly int|false $process;

    private ?StagingArea $scratch = null;

    /** @param ?Output $stream where the one file goes, if the destination is a stream */
    public function __construct(
        public readonly Destination $destination,
        public readonly Store $store,
        public readonly Resources $resources,
        public readonly ?Output $stream = null,
    ) {
        $this->disk = $store instanceof Disk ? $store : null;
        $this->local = $this->disk ?? new LocalDisk();
        $this->newDirectories = $store instanceof DirectoryStore ? new NewDirectories($store) : null;
        $this->reads = new ReadSet();
        $this->process = getmypid();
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
            $this->local->append($path, $text);
        } else {
            $this->stream($text);
        }
    }

    public function area(): StagingArea
    {
        try {
            return $this->area ??= OpenAreas::watch(
                $this->newDirectories === null
                    ? StagingArea::prefix($this->destination, $this->store)
                    : StagingArea::create($this->destination, $this->store, $this->newDirectories),
                $this->newDirectories,
            );
        } catch (RuntimeException $failure) {
            throw WriteException::failed($this->destination->uri, $failure);
        }
    }

    /** Where writers put their files, under any name that does not start with a dot. Created on first use. */
    public function directory(): string
    {
        return $this->disk === null || $this->stream !== null ? $this->scratch() : $this->area()->directory;
    }

    /** @return list<StagedFile> */
    public function files(): array
    {
        return $this->files;
    }

    /** Whether names that differ only in case are one name in the destination. */
    public function ignoresCase(): bool
    {
        return $this->disk !== null && $this->area()->ignoresCase();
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

    /** Removes the staging directory, and every directory that this run created and published nothing in. */
    public function release(): void
    {
        if (!$this->isInherited()) {
            $this->area?->remove();
            $this->scratch?->remove();

            if ($this->newDirectories !== null) {
                OpenAreas::share($this->newDirectories);
                $this->newDirectories->removeEmpty();
            }
        }

        OpenAreas::unwatch($this->area);
        OpenAreas::unwatch($this->scratch);
        $this->area = null;
        $this->scratch = null;
        $this->files = [];
    }

    public function stageIn(StagingArea $area): void
    {
        $this->area = OpenAreas::watch($area, $this->newDirectories);
    }

    public function stream(string $text): void
    {
        $this->hasStreamed = true;
        $this->stream?->write($text);
    }

    /** @param list<string> $paths the top of the filesystem may be spelled as the empty string */
    public function sync(array $paths): void
    {
        $paths = array_map(static fn(string $path): string => $path === '' ? '/' : $path, $paths);

        if ($paths !== []) {
            $this->disk?->sync(array_values(array_unique($paths)));
        }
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
            $this->scratch ??= OpenAreas::watch(StagingArea::scratch($this->local), null);
        } catch (RuntimeException $failure) {
            throw WriteException::failed($this->destination->uri, $failure);
        }

        return $this->scratch->directory;
    }
}
