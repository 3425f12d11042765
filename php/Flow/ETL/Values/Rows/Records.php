<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Rows;

use ArrayObject;
use stdClass;

/**
 * Reads an object as a row.
 *
 * @internal
 */
final class Records
{
    /** @return ?array<array-key, mixed> null if it is neither an array nor an object that shows its values as public properties */
    public static function of(mixed $record): ?array
    {
        if (!is_object($record)) {
            return is_array($record) ? $record : null;
        }

        $values = $record instanceof ArrayObject ? $record->getArrayCopy() : get_object_vars($record);

        // The public properties of a model with magic ones, such as Eloquent's, are its settings and not its data.
        return (
            method_exists($record, '__get') || $values === [] && !$record instanceof stdClass
                ? null
                : array_map(self::plain(...), $values)
        );
    }

    /** `json_decode()` nests objects as it nests arrays. */
    private static function plain(mixed $value): mixed
    {
        return $value instanceof stdClass || is_array($value) ? array_map(self::plain(...), (array) $value) : $value;
    }
}
