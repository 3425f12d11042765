<?php

declare(strict_types=1);

namespace Flow\Tests\Floe;

use Flow\Floe\Codec;

final class Deflate implements Codec
{
    public function decode(string $bytes): string
    {
        return gzinflate($bytes);
    }

    public function encode(string $bytes): string
    {
        return gzdeflate($bytes);
    }

    public function id(): int
    {
        return 9;
    }
}
