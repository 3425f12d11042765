<?php

declare(strict_types=1);

namespace Flow\Filesystem\Stream;

use Closure;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Address;

/** @internal */
final class Sink implements DestinationStream
{
    private const BLOCK_BYTES = 256 << 10;

    private bool $isOpen = true;

    private readonly int|false $process;

    /**
     * @param Closure(string): mixed $write
     * @param Closure(): mixed $finish
     * @param ?Closure(): mixed $cleanUp runs last, whether or not the stream is ever closed
     */
    public function __construct(
        private readonly Path $path,
        private readonly Closure $write,
        private readonly Closure $finish,
        private ?Closure $cleanUp = null,
    ) {
        $this->process = getmypid();
    }

    public function __destruct()
    {
        $this->cleanUp();
    }

    public static function of(Path $path, Handle $handle): self
    {
        return new self($path, $handle->write(...), $handle->close(...));
    }

    public function append(string $data): self
    {
        if (!$this->isOpen) {
            throw RuntimeException::cannot('write', Address::shown($this->path->uri()), 'it has been closed');
        }

        ($this->write)($data);

        return $this;
    }

    public function close(): void
    {
        try {
            if ($this->isOpen) {
                $this->isOpen = false;
                ($this->finish)();
            }
        } finally {
            $this->cleanUp();
        }
    }

    public function fromResource(mixed $resource): self
    {
        if (!str_contains(get_debug_type($resource), 'stream)')) {
            throw new InvalidArgumentException(
                'fromResource() takes an open stream, not ' . get_debug_type($resource) . '.',
            );
        }

        $source = new Handle($resource, 'the stream');

        if (stream_get_meta_data($resource)['seekable'] && $source->position() > 0) {
            $source->seek(0);
        }

        while (($bytes = $source->read(self::BLOCK_BYTES)) !== '') {
            $this->append($bytes);
        }

        return $this;
    }

    public function isOpen(): bool
    {
        return $this->isOpen;
    }

    public function path(): Path
    {
        return $this->path;
    }

    /** A forked child leaves its parent's file alone, and a hidden file that stays is no reason to fail. */
    private function cleanUp(): void
    {
        [$cleanUp, $this->cleanUp] = [$this->cleanUp, null];

        try {
            if ($cleanUp !== null && getmypid() === $this->process) {
                $cleanUp();
            }
        } catch (RuntimeException) {
            return;
        }
    }
}
