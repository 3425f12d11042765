<?php

declare(strict_types=1);

namespace Flow\Filesystem\Stream;

use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Address;
use Flow\Filesystem\SourceStream;
use Generator;

/**
 * All ways to read, from one that gives a range.
 *
 * @internal
 */
abstract class Source implements SourceStream
{
    private const BLOCK_BYTES = 64 << 10;

    private bool $isOpen = true;

    public function __construct(
        private readonly Path $path,
    ) {}

    public function close(): void
    {
        $this->isOpen = false;
    }

    public function content(): string
    {
        return implode('', iterator_to_array($this->iterate(self::BLOCK_BYTES), false));
    }

    public function isOpen(): bool
    {
        return $this->isOpen;
    }

    /** @return Generator<int, string> */
    public function iterate(int $length = 1): Generator
    {
        for ($offset = 0; ($bytes = $this->read($length, $offset)) !== ''; $offset += strlen($bytes)) {
            yield $bytes;
        }
    }

    public function path(): Path
    {
        return $this->path;
    }

    public function read(int $length, int $offset): string
    {
        if ($length < 1) {
            throw new InvalidArgumentException("A read must ask for at least 1 byte, but asks for {$length}.");
        }

        if (!$this->isOpen) {
            throw RuntimeException::cannot('read', Address::shown($this->path->uri()), 'it has been closed');
        }

        return $this->range($length, $offset < 0 ? max(0, $this->length() + $offset) : $offset);
    }

    public function readLines(string $separator = "\n", ?int $length = null): Generator
    {
        if ($separator === '') {
            throw new InvalidArgumentException('The separator of lines cannot be empty.');
        }

        $rest = '';

        foreach ($this->iterate($length ?? self::BLOCK_BYTES) as $bytes) {
            $lines = explode($separator, $rest . $bytes);
            $rest = array_pop($lines);

            foreach ($lines as $line) {
                yield $line;
            }
        }

        if ($rest !== '') {
            yield $rest;
        }
    }

    /** Fewer bytes than asked for mean the end. */
    abstract protected function range(int $length, int $offset): string;

    private function length(): int
    {
        $length = $this->size();

        foreach ($length === null ? $this->iterate(self::BLOCK_BYTES) : [] as $bytes) {
            $length = (int) $length + strlen($bytes);
        }

        return (int) $length;
    }
}
