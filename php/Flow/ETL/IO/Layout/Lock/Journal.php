<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Lock;

use Flow\Filesystem\Store\Disk;

/**
 * What a commit of several steps is about to do. A Recovery acts on it if the commit is cut short.
 *
 * A record is the name of the staging directory, pairs of paths and an end mark, each closed by a zero byte.
 *
 * @internal
 */
final class Journal
{
    private const END = '.';

    public readonly string $directory;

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

    /** Goes back on proceed(), as long as no old file has been touched. */
    public function retreat(): void
    {
        $this->disk->remove($this->file(LockDirectory::REDO));
    }

    private function file(string $record): string
    {
        return "{$this->directory}/{$record}";
    }

    /** @return ?array{string, array<string, string>} null unless the record was written to its end */
    public function read(string $record): ?array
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
