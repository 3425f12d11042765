<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

use Closure;
use Flow\Filesystem\Exception\RuntimeException;

/** @internal Bytes at any offset of a local file or a stream wrapper's URL. PHP closes the file with this object. */
final class InputFile
{
    private const SKIP_BYTES = 1 << 20;

    /** @var resource */
    private $handle;
    private int $position = 0;

    public function __construct(
        private readonly string $path,
    ) {
        $this->handle = $this->open();
    }

    /** Fewer bytes than asked for mean the end of the file. */
    public function read(int $length, int $offset): string
    {
        if ($offset !== $this->position) {
            $this->seek($offset);
        }

        $bytes = '';

        while (($missing = $length - strlen($bytes)) > 0 && !feof($this->handle)) {
            $part = $this->attempt(fn(): string|false => fread($this->handle, $missing));

            if ($part === '') {
                break;
            }

            $bytes .= $part;
        }

        $this->position += strlen($bytes);

        return $bytes;
    }

    public function size(): int
    {
        $status = str_contains($this->path, '://') ? false : fstat($this->handle);

        if ($status !== false) {
            return (int) $status['size'];
        }

        // A wrapper may not know the size, or may report that of the compressed file beneath it.
        $this->skipTo(PHP_INT_MAX);

        return $this->position;
    }

    private function seek(int $offset): void
    {
        if (!str_contains($this->path, '://') && fseek($this->handle, $offset) === 0) {
            $this->position = $offset;

            return;
        }

        if ($offset < $this->position) {
            $this->handle = $this->open();
            $this->position = 0;
        }

        $this->skipTo($offset);
    }

    private function skipTo(int $offset): void
    {
        do {
            $skipped = $this->read(min($offset - $this->position, self::SKIP_BYTES), $this->position);
        } while ($skipped !== '');
    }

    /** @return resource */
    private function open()
    {
        $isPipe = str_contains($this->path, '://')
            ? str_starts_with($this->path, 'php://')
            : file_exists($this->path) && !is_file($this->path);

        if ($isPipe) {
            throw RuntimeException::cannot('read', $this->path, 'it can be read only once. Copy it to a file first');
        }

        $handle = $this->attempt(fn(): mixed => fopen($this->path, 'rb'));

        // PHP's own 8 KiB buffer would only split each block into many system calls.
        if (!str_contains($this->path, '://')) {
            stream_set_read_buffer($handle, 0);
        }

        return $handle;
    }

    /**
     * @template T
     * @param Closure(): (T|false) $operation
     * @return T
     */
    private function attempt(Closure $operation): mixed
    {
        $reason = 'the system gave no reason';

        set_error_handler(static function (int $_level, string $warning) use (&$reason): bool {
            $reason = (string) preg_replace('/^.*(?:: |errno=\d+ )/s', '', $warning);

            return true;
        });

        try {
            $result = $operation();
        } finally {
            restore_error_handler();
        }

        return $result === false ? throw RuntimeException::cannot('read', $this->path, $reason) : $result;
    }
}
