<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Lock;

use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Store\Attributes;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Ownership;

/**
 * What a commit of several steps is about to do. If it is cut short, whoever next waits for the lock takes it back or,
 * once old rows may be gone, finishes it.
 *
 * A record is the name of the staging directory, pairs of paths and an end mark, each closed by a zero byte.
 *
 * @internal
 */
final class Journal
{
    private const END = '.';

    private readonly string $directory;

    public function __construct(
        private readonly string $root,
        private readonly Disk $disk,
    ) {
        $this->directory = "{$root}/" . LockDirectory::NAME;
    }

    /** @param array<string, string> $placements the staged file for each name that is free */
    public function begin(string $staging, array $placements): void
    {
        // A failed run removes the directories that it made and finds empty, and this one must outlive it.
        $this->disk->append("{$staging}/.committing", '');
        $this->write(LockDirectory::UNDO, $staging, $placements);
        $this->disk->sync([$this->file(LockDirectory::UNDO), $this->directory, "{$this->root}/"]);
    }

    /** In this order, since an undo record that stood alone would be acted on. */
    public function close(): void
    {
        $this->disk->remove($this->file(LockDirectory::UNDO));
        $this->disk->sync([$this->directory]);
        $this->disk->remove($this->file(LockDirectory::REDO));
    }

    /** Whether the commit from this staging directory is still to be finished or taken back. */
    public function needs(string $staging): bool
    {
        try {
            $record = $this->read(LockDirectory::REDO) ?? $this->read(LockDirectory::UNDO);

            return $record !== null && $record[0] === $staging;
        } catch (RuntimeException) {
            // Its commit has just closed it.
            return false;
        }
    }

    /**
     * Marks the point of no return.
     *
     * @param array<string, string> $replacements the successor of each old file
     * @param list<string> $removals files, and then directories with a final slash
     */
    public function proceed(string $staging, array $replacements, array $removals): void
    {
        $this->write(LockDirectory::REDO, $staging, $replacements + array_fill_keys($removals, ''));
        $this->disk->sync([$this->file(LockDirectory::REDO), $this->directory]);
    }

    /** @return bool whether there was anything to do. The caller holds the commit lock */
    public function recover(): bool
    {
        if (!LockDirectory::hasJournal($this->root, $this->disk)) {
            return false;
        }

        try {
            $redo = $this->read(LockDirectory::REDO);
            [$staging, $steps] = $redo ?? $this->read(LockDirectory::UNDO) ?? ['', []];

            // Without its staged files a commit can be neither finished nor told from what was written later.
            if ($steps !== [] && $this->disk->isDirectory($staging)) {
                $this->assertTrusted($staging, $steps);
                $redo === null ? $this->undo($steps) : $this->redo($steps);
                $directories = array_unique(array_map(dirname(...), array_keys($steps)));
                $this->disk->sync(array_values(array_filter($directories, $this->disk->isDirectory(...))));
            }

            $this->close();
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

    /** Goes back on proceed(), as long as no old file has been touched. */
    public function retreat(): void
    {
        $this->disk->remove($this->file(LockDirectory::REDO));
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
            Ownership::isOwn($this->directory)
            || !Ownership::isSticky("{$root}/") && array_filter($paths, $isInside) === $paths;

        if (!$isTrusted || !is_writable($staging) || !is_writable($this->directory)) {
            throw RuntimeException::cannot('act on', $this->directory, 'it belongs to another user, or is read-only');
        }
    }

    private function file(string $record): string
    {
        return "{$this->directory}/{$record}";
    }

    /** @return ?array{string, array<string, string>} null unless the record was written to its end */
    private function read(string $record): ?array
    {
        $file = $this->file($record);
        $fields = explode("\0", $this->disk->exists($file) ? $this->disk->open($file)->content() : '', -1);

        if (array_pop($fields) !== self::END || (count($fields) % 2) !== 1) {
            return null;
        }

        $paths = array_map(fn(string $path): string => $path === '' || $path[0] === '/'
            ? $path
            : "{$this->root}/{$path}", $fields);

        $steps = [];

        for ($index = 1; $index < count($paths); $index += 2) {
            $steps[$paths[$index]] = $paths[$index + 1];
        }

        return [$paths[0], $steps];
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

    /** @param array<string, string> $steps */
    private function write(string $record, string $staging, array $steps): void
    {
        // Relative paths still hold when the root is moved or mounted elsewhere.
        $relative = fn(string $path): string => str_starts_with($path, "{$this->root}/")
            ? substr($path, strlen($this->root) + 1)
            : $path;
        $text = $relative($staging) . "\0";

        foreach ($steps as $path => $other) {
            $text .= $relative($path) . "\0" . $relative($other) . "\0";
        }

        $this->disk->append($this->file($record), $text . self::END . "\0");
    }
}
