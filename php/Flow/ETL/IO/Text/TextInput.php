<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

/**
 * An input without the Ctrl-Z that DOS programs put at the end of a text. Anywhere else that byte is data.
 *
 * @internal
 */
final readonly class TextInput implements Input
{
    private const END_MARK = "\x1A";

    /** Some programs fill their last block of 128 bytes with it. */
    private const MOST_MARKS = 128;

    public function __construct(
        private Input $input,
    ) {}

    public function bytesRead(): int
    {
        return $this->input->bytesRead();
    }

    public function close(): void
    {
        $this->input->close();
    }

    public function isPlainFile(): bool
    {
        return $this->input->isPlainFile();
    }

    public function lineAt(int $offset): int
    {
        return $this->input->lineAt($offset);
    }

    public function read(int $length, int $offset): string
    {
        $bytes = $this->input->read($length, $offset);

        if (!str_ends_with($bytes, self::END_MARK)) {
            return $bytes;
        }

        $rest = $this->input->read(self::MOST_MARKS, $offset + strlen($bytes));
        $marks = rtrim($rest, self::END_MARK) === '' ? self::MOST_MARKS - strlen($rest) : 0;

        return substr($bytes, 0, max(strlen(rtrim($bytes, self::END_MARK)), strlen($bytes) - $marks));
    }

    public function release(int $offset): void
    {
        $this->input->release($offset);
    }

    public function size(): int
    {
        $size = $this->input->size();
        $tail = max($size - self::MOST_MARKS, 0);

        return $size === PHP_INT_MAX ? $size : $tail + strlen($this->read($size - $tail, $tail));
    }

    public function version(): ?array
    {
        return $this->input->version();
    }
}
