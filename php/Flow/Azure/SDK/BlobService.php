<?php

declare(strict_types=1);

namespace Flow\Azure\SDK;

/** A container, with the key to it. */
final readonly class BlobService
{
    public function __construct(
        public Configuration $configuration,
        public SharedKeyFactory $authorization,
    ) {}
}
