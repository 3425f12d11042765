<?php

declare(strict_types=1);

namespace Flow\Filesystem\Exception;

class InvalidArgumentException extends Exception
{
    /** @internal */
    public static function notAPath(string $text): self
    {
        return new self($text === '' ? 'A path cannot be empty.' : 'A path cannot contain a null byte.');
    }

    /** @internal */
    public static function unfitPartitionColumn(string $column, string $type): self
    {
        return new self(sprintf(
            'Cannot partition by column "%s": a value of type %s cannot be part of a path. '
            . 'Derive a scalar column with withColumn() and partition by that.',
            $column,
            $type,
        ));
    }
}
