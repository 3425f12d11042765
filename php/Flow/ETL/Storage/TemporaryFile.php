<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Warnings;
use Generator;

/**
 * Byte strings in a file that has no name. It is unlinked as soon as it is open, so nobody else can open it and
 * nothing remains even if the process is killed.
 *
 * @internal
 */
final class TemporaryFile
{
    /** @var resource */
    private readonly mixed $handle;

    /** @var list<int> */
    private array $lengths = [];

    private int $size = 0;

    public function __construct(
        private readonly string $directory,
    ) {
        $this->handle = Warnings::toException(
            "Cannot create a temporary file in \"{$directory}\"",
            static function () use ($directory): mixed {
                // tempnam() would move to the system's directory rather than fail.
                $path = is_writable($directory) ? tempnam($directory, 'flow-') : false;

                if ($path === false) {
                    return false;
                }

                try {
                    return fopen($path, 'r+b');
                } finally {
                    unlink($path);
                }
            },
        );
    }

    public function append(string $frame): void
    {
        Warnings::toException(
            "Cannot write a temporary file in \"{$this->directory}\"",
            fn(): bool => fseek($this->handle, $this->size) === 0 && fwrite($this->handle, $frame) === strlen($frame),
        );

        $this->lengths[] = strlen($frame);
        $this->size += strlen($frame);
    }

    /**
     * Every read names its offset, so several readers can take turns.
     *
     * @return Generator<int, string>
     */
    public function frames(): Generator
    {
        $offset = 0;

        foreach ($this->lengths as $length) {
            yield $this->read($offset, $length);

            $offset += $length;
        }
    }

    public function size(): int
    {
        return $this->size;
    }

    public function read(int $offset, int $length): string
    {
        $frame = (string) stream_get_contents($this->handle, $length, $offset);

        return strlen($frame) === $length
            ? $frame
            : throw new RuntimeException("Cannot read back a temporary file in \"{$this->directory}\".");
    }
}
