<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** A set of columns is not the one that a schema describes. */
final class SchemaMismatchException extends InvalidArgumentException
{
    /** @internal */
    public static function missingColumn(string $name): self
    {
        return new self(sprintf('The rows have no column "%s". Add it, or declare it as nullable.', $name));
    }

    /** @internal */
    public static function extraColumn(string $name): self
    {
        return new self(sprintf('Column "%s" is not in the schema. Declare it, or drop it first.', $name));
    }

    /** @internal */
    public static function columnCount(int $expected, int $actual): self
    {
        return new self(sprintf('The schema has %d columns, but %d were given.', $expected, $actual));
    }

    /** @internal */
    public static function differentSchemas(string $expected, string $actual): self
    {
        return new self(sprintf(
            'Expected rows of (%s), but got (%s). Convert them with castTo().',
            $expected,
            $actual,
        ));
    }
}
