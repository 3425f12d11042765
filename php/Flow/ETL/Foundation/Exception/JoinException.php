<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** What only the rows of a running `joinEach()` can show to be wrong. */
final class JoinException extends RuntimeException
{
    /** @internal */
    public static function clash(SchemaDefinitionNotUniqueException $cause): self
    {
        return new self($cause->getMessage(), previous: $cause);
    }

    /** @internal */
    public static function changedColumns(string $first, string $later): self
    {
        return new self(
            "The factory of joinEach() gave the columns {$later} after it had given {$first}. "
            . 'Declare one schema on every extractor that it returns.',
        );
    }
}
