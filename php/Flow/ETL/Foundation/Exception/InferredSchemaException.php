<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** A schema cannot be inferred, or the data later contradicts the inferred one. */
final class InferredSchemaException extends RuntimeException
{
    private const WAYS_OUT = 'Declare a schema with withSchema(), or sample more with inferSchema(infer_schema()->everyRow()).';

    /** @internal */
    public bool $isEmptySource = false;

    /** @internal */
    public static function emptySource(string $source): self
    {
        $exception = new self(sprintf(
            'Cannot infer a schema, because %s is empty. Declare one with withSchema().',
            $source,
        ));
        $exception->isEmptySource = true;

        return $exception;
    }

    /** @internal */
    public static function misfit(string $column, int $rowIndex, string $value, string $type): self
    {
        return new self(sprintf(
            'Column "%s", row %d: %s does not fit the inferred type %s. %s',
            $column,
            $rowIndex,
            $value,
            $type,
            self::WAYS_OUT,
        ));
    }

    /** @internal */
    public static function unseenColumn(string $column, int $rowIndex): self
    {
        return new self(sprintf(
            'Column "%s", row %d: no sampled row has this column. %s',
            $column,
            $rowIndex,
            self::WAYS_OUT,
        ));
    }
}
