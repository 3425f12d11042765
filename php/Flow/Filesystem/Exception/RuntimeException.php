<?php

declare(strict_types=1);

namespace Flow\Filesystem\Exception;

use Throwable;

class RuntimeException extends Exception
{
    /** @internal */
    public static function cannot(string $action, string $path, string $reason, ?Throwable $cause = null): self
    {
        return new self(sprintf('Cannot %s "%s": %s.', $action, $path, $reason), previous: $cause);
    }
}
