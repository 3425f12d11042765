<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Stream;

/**
 * A local file that needs no decoding.
 *
 * @internal
 */
final class FileInput implements Input
{
    private ?Handle $handle = null;
    private ?Lines $lines = null;
    private int $released = 0;

    public function __construct(
        private readonly string $path,
    ) {}

    public function bytesRead(): int
    {
        return $this->released;
    }

    public function close(): void
    {
        $this->handle = null;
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
        $this->handle()->seek($offset);

        return $this->handle()->read($length);
    }

    public function release(int $offset): void
    {
        $this->released = max($this->released, $offset);
    }

    public function size(): int
    {
        return $this->handle()->size();
    }

    private function handle(): Handle
    {
        return $this->handle ??= Handle::open($this->path, 'rb');
    }
}
