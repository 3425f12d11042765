<?php

declare(strict_types=1);

namespace Flow\Tests\Filesystem;

use Closure;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Path;
use Flow\Filesystem\SourceStream;
use Generator;

/** A download or an upload of KeyValueFilesystem. */
final class KeyValueStream implements DestinationStream, SourceStream
{
    private bool $isOpen = true;

    public function __construct(
        private readonly Path $path,
        private readonly mixed $bytes,
        private readonly ?Closure $upload = null,
    ) {}

    public function append(string $data): self
    {
        fwrite($this->bytes, $data);

        return $this;
    }

    public function close(): void
    {
        $this->isOpen = false;
        $this->upload?->__invoke($this->bytes);
    }

    public function content(): string
    {
        return $this->read(max(1, $this->size()), 0);
    }

    public function fromResource(mixed $resource): self
    {
        rewind($resource);
        stream_copy_to_stream($resource, $this->bytes);

        return $this;
    }

    public function isOpen(): bool
    {
        return $this->isOpen;
    }

    public function iterate(int $length = 1): Generator
    {
        for ($offset = 0; $offset < $this->size(); $offset += $length) {
            yield $this->read($length, $offset);
        }
    }

    public function path(): Path
    {
        return $this->path;
    }

    public function read(int $length, int $offset): string
    {
        fseek($this->bytes, $offset, $offset < 0 ? SEEK_END : SEEK_SET);

        return fread($this->bytes, $length);
    }

    public function readLines(string $separator = "\n", ?int $length = null): Generator
    {
        yield from explode($separator, $this->content());
    }

    public function size(): int
    {
        return fstat($this->bytes)['size'];
    }
}
