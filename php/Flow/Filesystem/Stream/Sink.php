<?php

declare(strict_types=1);

namespace Flow\Filesystem\Stream;

use Closure;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\FileExistsException;
use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Address;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Handle;
use Flow\Filesystem\Store\Store;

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

    /** Gathers a new file locally, and sends it in one pass if its name is free. */
    public static function spooled(Path $path, Store $store): self
    {
        $spool = Handle::temporary();

        return new self($path, $spool->write(...), static function () use ($path, $store, $spool): void {
            if ($store->exists($path->location())) {
                throw new FileExistsException($path);
            }

            $stream = $store->write($path->location());
            $spool->seek(0);
            self::copy($spool, $stream);
            $stream->close();
        });
    }

    /** Writes a new file under a hidden name, and gives it its own if that is free. */
    public static function staged(Path $path, Disk $disk): self
    {
        $hidden = dirname($path->location()) . '/.flow-new-' . bin2hex(random_bytes(8));
        $handle = Handle::open($hidden, 'wb');

        return new self(
            $path,
            $handle->write(...),
            static function () use ($path, $disk, $hidden, $handle): void {
                $handle->close();
                $disk->sync([$hidden]);

                if (!$disk->moveIfAbsent($hidden, $path->location())) {
                    throw new FileExistsException($path);
                }
            },
            static fn(): mixed => $disk->remove($hidden),
        );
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

        self::copy($source, $this);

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

    private static function copy(Handle $source, DestinationStream $destination): void
    {
        while (($bytes = $source->read(self::BLOCK_BYTES)) !== '') {
            $destination->append($bytes);
        }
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
