<?php

declare(strict_types=1);

namespace Flow\Filesystem\Operations;

use Flow\Filesystem\Exception\InvalidArgumentException;

final readonly class OperationOptions
{
    /** @var positive-int */
    public int $chunkSize;

    public function __construct(int $chunkSize = 8192)
    {
        $this->chunkSize = $chunkSize >= 1
            ? $chunkSize
            : throw new InvalidArgumentException("The chunk size must be at least 1, but is {$chunkSize}.");
    }
}
