<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** What `match()` throws. */
final class SchemaValidationException extends RuntimeException
{
    /** @internal */
    public static function refused(string $validator, string $objections): self
    {
        return new self("Schema validation failed with {$validator}.\n{$objections}");
    }

    /** @internal */
    public static function unexpectedNull(string $column, int $rowIndex): self
    {
        return new self(
            "Schema validation failed: column \"{$column}\" is null in row {$rowIndex}. Declare it as nullable, or filter such rows out.",
        );
    }
}
