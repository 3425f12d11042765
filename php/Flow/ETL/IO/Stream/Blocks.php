<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Stream;

use Flow\ETL\Foundation\Exception\StreamException;
use Flow\Filesystem\Stream\Handle;
use Generator;

/**
 * Reads a stream in blocks. One that can seek is read from the same place every time.
 *
 * @internal
 */
final class Blocks
{
    public const BYTES = 256 << 10;

    /** Small, so that looking at a header does not wait for much of a slow pipe. */
    public const FIRST_BYTES = 16 << 10;

    /** Where the open stream stood when it was first read. */
    private ?int $start = null;

    public function __construct(
        private readonly string $uri,
        private readonly bool $isSeekable,
    ) {}

    /** @return Generator<int, string> keyed by how many bytes have been read */
    public function of(Handle $handle): Generator
    {
        $position = $this->isSeekable ? ($this->start ??= $handle->position()) : null;
        $version = $this->isSeekable ? FileVersion::ofStatus($handle->status()) : null;
        [$read, $wanted] = [0, self::FIRST_BYTES];

        while (true) {
            // An earlier run has moved the stream on, or the other side of a join is reading it too.
            if ($position !== null && $position !== $handle->position()) {
                $handle->seek($position);
            }

            $block = $handle->read($wanted);
            $position = $position === null ? null : $handle->position();
            $read += strlen($block);

            if ($version !== null && $version->statusOf($handle) === null) {
                throw StreamException::changed($this->uri);
            }

            yield $read => $block;

            if (strlen($block) < $wanted) {
                return;
            }

            $wanted = self::BYTES;
        }
    }
}
