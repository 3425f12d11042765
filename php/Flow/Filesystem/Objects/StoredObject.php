<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

/**
 * One version of an object.
 *
 * @internal
 */
final readonly class StoredObject
{
    /**
     * @param int $modified in milliseconds since 1970
     * @param ?string $tag its ETag
     */
    public function __construct(
        public int $size,
        public int $modified = 0,
        public ?string $tag = null,
    ) {}
}
