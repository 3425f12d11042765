<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Lock;

use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Store\Attributes;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Ownership;

/**
 * Takes back a commit that was cut short or, once old rows may be gone, finishes it. That falls to whoever next waits
 * for the lock.
 *
 * @internal
 */
final class Recovery
{
    private readonly Journal $journal;

    public function __construct(
        private readonly string $root,
        private readonly Disk $disk,
    ) {
        $this->journal = new Journal($root, $disk);
    }

    /** @return bool whether there was anything to do. The caller holds the commit lock */
    public function run(): bool
    {
        if (!LockDirectory::hasJournal($this->root, $this->disk)) {
            return false;
        }

        try {
            $redo = $this->journal->read(LockDirectory::REDO);
            [$staging, $steps] = $redo ?? $this->journal->read(LockDirectory::UNDO) ?? ['', []];

            // Without its staged files a commit can be neither finished nor told from what was written later.
            if ($steps !== [] && $this->disk->isDirectory($staging)) {
                $this->assertTrusted($staging, $steps);
                $redo === null ? $this->undo($steps) : $this->redo($steps);
                $directories = array_unique(array_map(dirname(...), array_keys($steps)));
                $this->disk->sync(array_values(array_filter($directories, $this->disk->isDirectory(...))));
            }

            $this->journal->close();
        } catch (RuntimeException $failure) {
            throw RuntimeException::cannot(
                'use',
                $this->root,
                'a commit there was cut short, and its files may hold rows twice or not at all. The next read or '
                    . 'write by a user who can change them mends that. '
                    . rtrim($failure->getMessage(), '.'),
            );
        }

        return true;
    }

    /** Whether the commit from this staging directory is still to be finished or taken back. */
    public function needs(string $staging): bool
    {
        try {
            $record = $this->journal->read(LockDirectory::REDO) ?? $this->journal->read(LockDirectory::UNDO);

            return $record !== null && $record[0] === $staging;
        } catch (RuntimeException) {
            // Its commit has just closed it.
            return false;
        }
    }

    /**
     * Another user's journal must not make this process change what that user could not.
     *
     * @param array<string, string> $steps
     */
    private function assertTrusted(string $staging, array $steps): void
    {
        $root = rtrim((string) $this->disk->realPath("{$this->root}/"), '/');
        $isInside = fn(string $path): bool => str_starts_with(
            ($this->disk->realPath(dirname($path)) ?? $root) . '/',
            "{$root}/",
        );
        $paths = array_filter([...array_keys($steps), ...array_values($steps)]);
        $isTrusted =
            Ownership::isOwn($this->journal->directory)
            || !Ownership::isSticky("{$root}/") && array_filter($paths, $isInside) === $paths;

        if (!$isTrusted || !is_writable($staging) || !is_writable($this->journal->directory)) {
            throw RuntimeException::cannot(
                'act on',
                $this->journal->directory,
                'it belongs to another user, or is read-only',
            );
        }
    }

    /** @param array<string, string> $steps */
    private function redo(array $steps): void
    {
        foreach ($steps as $path => $successor) {
            if ($successor === '') {
                str_ends_with($path, '/') ? $this->disk->removeDirectory($path) : $this->disk->remove($path);
            } elseif ($this->disk->exists($successor)) {
                $this->disk->move($successor, $path);
            }
        }
    }

    /** @param array<string, string> $placements */
    private function undo(array $placements): void
    {
        foreach ($placements as $path => $staged) {
            // A file is placed by a link and an unlink, so for a moment it has both names.
            if (!$this->disk->exists($staged) || Attributes::isSameFile($staged, $path)) {
                $this->disk->remove($path);
            }
        }
    }
}
