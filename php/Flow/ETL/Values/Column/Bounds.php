<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/**
 * Checks row positions, with the same words on every backend.
 *
 * @internal
 */
final class Bounds
{
    public static function index(int $index, int $count): void
    {
        if ($index < 0 || $index >= $count) {
            throw new InvalidArgumentException("Row {$index} does not exist: there are {$count} rows, counted from 0.");
        }
    }

    public static function range(int $offset, int $length, int $count): void
    {
        if ($offset < 0 || $length < 0 || $length > ($count - $offset)) {
            throw new InvalidArgumentException(
                "Cannot take {$length} rows at offset {$offset}: there are {$count} rows.",
            );
        }
    }
}
