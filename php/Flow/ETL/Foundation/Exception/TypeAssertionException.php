<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** A column was claimed to be of a type that it does not have. */
final class TypeAssertionException extends InvalidArgumentException
{
    /** @internal */
    public static function column(string $actual, string $claimed): self
    {
        return new self("A column of {$actual} cannot be used as {$claimed}. Cast it first.");
    }
}
