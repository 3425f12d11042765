<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\Reference\References;

/**
 * Checks the arrays that verbs take, whose elements PHP cannot check.
 *
 * @internal
 */
final class Arguments
{
    /**
     * @template T of object
     * @param class-string<T> $class
     * @return T
     */
    public static function instance(string $verb, mixed $value, string $class): object
    {
        return $value instanceof $class
            ? $value
            : throw new InvalidArgumentException(sprintf(
                '%s() needs a %s, but got %s.',
                $verb,
                $class,
                get_debug_type($value),
            ));
    }

    public static function column(string $verb, mixed $column): Reference
    {
        return match (true) {
            // PHP turns a name such as "2024" into an integer when it has been an array key.
            is_string($column), is_int($column) => new ColumnReference((string) $column),
            $column instanceof Reference => $column,
            default => throw new InvalidArgumentException(sprintf(
                '%s() needs column names or references, but got %s. Compute the column with withColumn() first.',
                $verb,
                get_debug_type($column),
            )),
        };
    }

    /** @return list<mixed> */
    public static function oneOrMany(mixed $items): array
    {
        return match (true) {
            is_array($items) => array_values($items),
            $items instanceof References => $items->all(),
            default => [$items],
        };
    }

    /** @return positive-int */
    public static function batchSize(string $verb, int $size): int
    {
        return $size > 0
            ? $size
            : throw new InvalidArgumentException("{$verb}() needs batches of at least 1 row, but got {$size}.");
    }

    public static function rowCount(string $verb, int $count): int
    {
        return $count >= 0
            ? $count
            : throw new InvalidArgumentException("{$verb}() needs 0 or more rows, but got {$count}.");
    }
}
