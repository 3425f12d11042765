<?php

declare(strict_types=1);

namespace Flow\Floe\Storage;

/** @internal What a file may claim before it is refused. */
final readonly class Limits
{
    public function __construct(
        public int $frameBytes = 256 << 20,
        public int $footerBytes = 64 << 20,
        public int $columns = 32_768,
        public int $depth = 64,
    ) {}

    public function with(int ...$changes): self
    {
        return new self(
            $changes['frameBytes'] ?? $this->frameBytes,
            $changes['footerBytes'] ?? $this->footerBytes,
            $changes['columns'] ?? $this->columns,
            $changes['depth'] ?? $this->depth,
        );
    }
}
