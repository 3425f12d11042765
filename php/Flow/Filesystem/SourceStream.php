<?php

declare(strict_types=1);

namespace Flow\Filesystem;

use Generator;

interface SourceStream extends Stream
{
    public function content(): string;

    /**
     * @param positive-int $length
     *
     * @return Generator<int, string> the whole file, in pieces of this length
     */
    public function iterate(int $length = 1): Generator;

    /**
     * @param int $length at least 1
     * @param int $offset a negative one counts from the end
     */
    public function read(int $length, int $offset): string;

    /**
     * @param ?positive-int $length how many bytes to fetch at once
     *
     * @return Generator<int, string> without the separators. A final one starts no further line
     */
    public function readLines(string $separator = "\n", ?int $length = null): Generator;

    /** Null if only reading to the end could tell. */
    public function size(): ?int;
}
