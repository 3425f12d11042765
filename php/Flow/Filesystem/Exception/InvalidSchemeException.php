<?php

declare(strict_types=1);

namespace Flow\Filesystem\Exception;

/** A path was given to a filesystem of another protocol. */
final class InvalidSchemeException extends InvalidArgumentException
{
    public function __construct(string $protocol, string $expectedProtocol)
    {
        parent::__construct(
            "A filesystem for {$expectedProtocol}:// cannot take a {$protocol}:// path. "
            . "Pass the one for {$protocol}:// as filesystem:, or register its stream wrapper and pass none.",
        );
    }
}
