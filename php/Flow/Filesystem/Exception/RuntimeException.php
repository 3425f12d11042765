<?php

declare(strict_types=1);

namespace Flow\Filesystem\Exception;

final class RuntimeException extends Exception
{
    /** @internal */
    public static function cannot(string $action, string $path, string $reason): self
    {
        return new self(sprintf('Cannot %s "%s": %s.', $action, $path, $reason));
    }
}
