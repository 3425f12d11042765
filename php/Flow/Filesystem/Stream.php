<?php

declare(strict_types=1);

namespace Flow\Filesystem;

/** An open file. */
interface Stream
{
    public function close(): void;

    public function isOpen(): bool;

    public function path(): Path;
}
