<?php

declare(strict_types=1);

namespace Flow\Floe;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Floe\Codec\NoopCodec;

/** How Floe files are written. */
final readonly class Options
{
    /** @param int $bufferSize how many encoded bytes are gathered before they go to the file */
    public function __construct(
        public int $bufferSize = 65_536,
        public Codec $codec = new NoopCodec(),
    ) {
        if ($bufferSize < 1) {
            throw new InvalidArgumentException("The buffer size must be at least 1, but is {$bufferSize}.");
        }

        if ($codec->id() < 0 || $codec->id() > 255) {
            throw new InvalidArgumentException("A codec's id must be from 0 to 255, but is {$codec->id()}.");
        }
    }
}
