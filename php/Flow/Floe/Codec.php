<?php

declare(strict_types=1);

namespace Flow\Floe;

/** Compresses the buffers of a Floe file. A file can be read only with the codec that wrote it. */
interface Codec
{
    public function decode(string $bytes): string;

    public function encode(string $bytes): string;

    /** The byte that stands for this codec in a file's header: 1 to 255, or 0 for none. */
    public function id(): int;
}
