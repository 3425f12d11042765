<?php

declare(strict_types=1);

namespace Flow\Floe\Codec;

use Flow\Floe\Codec;

final class NoopCodec implements Codec
{
    public function decode(string $bytes): string
    {
        return $bytes;
    }

    public function encode(string $bytes): string
    {
        return $bytes;
    }

    public function id(): int
    {
        return 0;
    }
}
