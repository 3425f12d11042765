<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

final class DataDependentSchemaException extends RuntimeException
{
    /** @internal */
    public static function joinEach(): self
    {
        return new self(
            'The columns after joinEach() are known only while the frame runs, since its factory needs rows. '
            . 'Use join(), or take the schema of the rows that fetch() returns.',
        );
    }

    /** @internal */
    public static function closure(?string $column): self
    {
        return new self(
            $column === null
                ? 'Here the columns of map() must be known before its closure has run. Give map() a schema.'
                : "Here the type of column \"{$column}\" must be known before its closure has run. Declare int, float, bool or string as the closure's return type, or give withColumn() a definition.",
        );
    }
}
