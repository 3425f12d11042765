<?php

declare(strict_types=1);

namespace Flow\Filesystem\Stream;

use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path;

/**
 * A file that PHP opens. Where a stream wrapper cannot seek, it reads up to the place.
 *
 * @internal
 */
final class HandleSource extends Source
{
    private const STEP_BYTES = 1 << 20;

    private ?Handle $handle;

    private int $position = 0;

    public function __construct(
        Path $path,
        private readonly string $location,
    ) {
        parent::__construct($path);
        $this->handle = $this->reopen();
    }

    public function close(): void
    {
        parent::close();
        $this->handle = null;
    }

    public function size(): ?int
    {
        $handle = $this->handle ?? $this->reopen();
        $stated = $handle->responseHeaders()['content-length'] ?? null;

        try {
            $size = $stated === null ? $handle->status()['size'] : (int) $stated;
        } catch (RuntimeException) {
            return null;
        }

        // A wrapper that says nothing of the size is heard as saying 0.
        return $size === 0 && $this->location[0] !== '/' ? null : $size;
    }

    protected function range(int $length, int $offset): string
    {
        if ($offset !== $this->position) {
            $this->moveTo($offset);
        }

        $bytes = '';

        // In steps, since PHP sets aside all the memory that a read asks for.
        while (strlen($bytes) < $length && ($part = $this->next($length - strlen($bytes))) !== '') {
            $bytes .= $part;
        }

        return $bytes;
    }

    private function moveTo(int $offset): void
    {
        try {
            $this->handle?->seek($offset);
            $this->position = $offset;
        } catch (RuntimeException) {
            // A seek that fails may have dropped what PHP had buffered.
            [$this->handle, $this->position] = [$this->reopen(), 0];

            do {
                $part = $this->next($offset - $this->position);
            } while ($part !== '');
        }
    }

    private function next(int $length): string
    {
        $bytes = (string) $this->handle?->read(min($length, self::STEP_BYTES));
        $this->position += strlen($bytes);

        return $bytes;
    }

    private function reopen(): Handle
    {
        return Handle::open($this->location, 'rb', decodesChunks: true);
    }
}
