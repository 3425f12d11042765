<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\IO\Stream\PinnedFile;

/**
 * A local file that needs no decoding. If it was opened while a line was being appended, it ends before that line.
 *
 * @internal
 */
final class FileInput implements Input
{
    /** How far back the start of such a line is looked for. */
    private const LONGEST_LINE = 64 << 10;

    private int $end;

    /** Whether the last byte is a line break, once that is known. */
    private ?bool $endsLine = null;

    private ?Lines $lines = null;
    private int $released = 0;

    public function __construct(
        private readonly PinnedFile $file,
    ) {
        $this->end = $file->version->size;
    }

    public function bytesRead(): int
    {
        return $this->released;
    }

    public function close(): void
    {
        $this->file->close();
    }

    public function isPlainFile(): bool
    {
        return true;
    }

    public function lineAt(int $offset): int
    {
        if ($this->lines === null || $offset < $this->lines->offset) {
            $this->lines = new Lines();
        }

        return $this->lines->advance($this, $offset);
    }

    public function read(int $length, int $offset): string
    {
        $end = $length > ($this->end - $offset - self::LONGEST_LINE) ? $this->size() : $this->end;

        // Such a reader holds the start of the line that has turned out to be unfinished.
        if ($offset > $end && $end < $this->file->version->size) {
            throw StreamException::changed($this->file->path);
        }

        return $this->file->read(min($length, $end - $offset), $offset);
    }

    public function release(int $offset): void
    {
        $this->released = max($this->released, $offset);
    }

    public function size(): int
    {
        $this->endsLine ??= $this->end === 0 || str_contains("\r\n", $this->file->read(1, $this->end - 1));

        if (!$this->endsLine && !str_contains("\r\n", $this->file->appended())) {
            $last = $this->file->read(self::LONGEST_LINE, max(0, $this->end - self::LONGEST_LINE));
            $unfinished = strcspn(strrev($last), "\r\n");
            $this->end -= $unfinished < strlen($last) ? $unfinished : throw StreamException::changed($this->file->path);
            $this->endsLine = true;
        }

        return $this->end;
    }

    public function version(): array
    {
        return $this->file->description();
    }
}
