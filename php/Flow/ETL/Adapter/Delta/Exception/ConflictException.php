<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Exception;

use Flow\ETL\Foundation\Exception\RuntimeException;

/** Another writer changed a Delta table in a way that this write cannot follow. Nothing of this write is in the table. */
final class ConflictException extends RuntimeException
{
    /** @internal */
    public static function because(string $uri, string $reason): self
    {
        return new self("Nothing was written to the Delta table \"{$uri}\": {$reason}. Run again.");
    }
}
