<?php

declare(strict_types=1);

namespace Flow\Filesystem;

interface DestinationStream extends Stream
{
    public function append(string $data): self;

    /** @param resource $resource copied from its start, if it can seek, and left open */
    public function fromResource(mixed $resource): self;
}
