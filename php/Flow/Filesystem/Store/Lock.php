<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

/** An exclusive lock. It ends when the last reference to it goes, or with its process. */
final class Lock
{
    /** @param resource $handle the open file that carries the lock */
    public function __construct(
        public readonly mixed $handle,
    ) {}
}
