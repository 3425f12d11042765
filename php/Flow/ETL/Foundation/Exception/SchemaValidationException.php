<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** What `match()` throws. */
final class SchemaValidationException extends RuntimeException
{
    /**
     * @internal
     * @param list<string> $differences
     */
    public static function refused(string $validator, array $differences): self
    {
        $lines = array_map(static fn(string $difference): string => "\n- {$difference}", $differences);

        return new self("Schema validation failed with {$validator}." . implode('', $lines));
    }

    /** @internal */
    public static function unexpectedNull(string $column, int $rowIndex): self
    {
        return new self(
            "Schema validation failed: column \"{$column}\" is null in row {$rowIndex}. Declare it as nullable, or filter such rows out.",
        );
    }
}
