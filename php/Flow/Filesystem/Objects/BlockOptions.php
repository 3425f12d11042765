<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

use Flow\Filesystem\Exception\InvalidArgumentException;

/** @internal */
abstract class BlockOptions
{
    private ?int $blockSize = null;

    /** Null if it is left to the memory budget. */
    public function blockSize(): ?int
    {
        return $this->blockSize;
    }

    /** The size of an upload's parts. One below 5 MiB counts as that. */
    public function withBlockSize(int $blockSize): static
    {
        $this->blockSize = $blockSize > 0
            ? $blockSize
            : throw new InvalidArgumentException("A block must have at least 1 byte, but has {$blockSize}.");

        return $this;
    }
}
