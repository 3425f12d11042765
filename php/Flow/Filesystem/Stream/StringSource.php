<?php

declare(strict_types=1);

namespace Flow\Filesystem\Stream;

use Flow\Filesystem\Path;

/** @internal */
final class StringSource extends Source
{
    public function __construct(
        Path $path,
        private readonly string $bytes,
    ) {
        parent::__construct($path);
    }

    public function size(): int
    {
        return strlen($this->bytes);
    }

    protected function range(int $length, int $offset): string
    {
        return substr($this->bytes, $offset, $length);
    }
}
