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
}
