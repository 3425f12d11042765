<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Exception;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Throwable;

/** A Delta table is missing or damaged, or needs something that is not implemented. */
final class TableException extends RuntimeException
{
    /** @internal */
    public static function damaged(string $uri, string $problem, ?Throwable $cause = null): self
    {
        return new self(
            "The Delta table \"{$uri}\" is damaged: {$problem}. Restore it, or read an earlier version with withVersion().",
            previous: $cause,
        );
    }

    /** @internal */
    public static function failed(string $action, string $uri, Throwable $cause): self
    {
        return new self("Cannot {$action} the Delta table \"{$uri}\". {$cause->getMessage()}", previous: $cause);
    }

    /** @internal */
    public static function missing(string $uri): self
    {
        return new self(
            "There is no Delta table at \"{$uri}\": it has no commit in _delta_log. Create one with to_delta().",
        );
    }

    /** @internal */
    public static function unsupported(string $action, string $uri, string $reason): self
    {
        return new self("Cannot {$action} the Delta table \"{$uri}\": {$reason}.");
    }
}
