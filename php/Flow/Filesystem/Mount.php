<?php

declare(strict_types=1);

namespace Flow\Filesystem;

use Flow\Filesystem\Exception\InvalidArgumentException;

/** The protocol that a filesystem's paths start with. */
final readonly class Mount
{
    public function __construct(
        public string $protocol,
    ) {
        if (strlen($protocol) < 2 || parse_url("{$protocol}://host", PHP_URL_SCHEME) !== $protocol) {
            throw new InvalidArgumentException("\"{$protocol}\" is no protocol. Give a name such as \"aws-s3\".");
        }
    }

    /** @param Path|string $path a path, or the name of a protocol */
    public function supports(Path|string $path): bool
    {
        return (is_string($path) ? $path : $path->protocol()) === $this->protocol;
    }
}
