<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\API\Config\Algorithm\AlgorithmBuilder;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Functions\ScalarFunction;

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

    /**
     * @param array<array-key, mixed> $arguments each an item, or several
     * @return list<mixed>
     */
    public static function flat(array $arguments): array
    {
        return array_values(array_merge(...array_map(static fn(mixed $items): array => match (true) {
            is_array($items) => array_values($items),
            $items instanceof References => $items->all(),
            default => [$items],
        }, array_values($arguments))));
    }

    /**
     * Tells a verb's items from the algorithm that may follow them.
     *
     * @template T of AlgorithmBuilder
     * @param class-string<T> $class
     * @param array<array-key, mixed> $more
     * @return array{list<mixed>, ?T}
     */
    public static function withAlgorithm(string $verb, string $class, mixed $first, mixed $second, array $more): array
    {
        $items = [$first, $second, ...array_values($more)];
        /** @var mixed $last */
        $last = end($items);
        $algorithm = $last instanceof AlgorithmBuilder ? self::instance($verb, $last, $class) : null;

        return [self::flat($last === null || $algorithm !== null ? array_slice($items, 0, -1) : $items), $algorithm];
    }

    /**
     * @param list<mixed> $columns
     * @return list<ScalarFunction>
     */
    public static function expressions(string $verb, array $columns): array
    {
        return array_map(static fn(mixed $column): ScalarFunction => match (true) {
            $column instanceof ScalarFunction => $column,
            is_string($column), is_int($column) => self::column($verb, $column),
            default => throw new InvalidArgumentException(sprintf(
                "%s() needs column names or expressions, as in %1\$s('a', ref('b')), but got %s.",
                $verb,
                get_debug_type($column),
            )),
        }, $columns);
    }

    /**
     * @param list<mixed> $aggregations
     * @return list<ScalarFunction|AggregatingFunction>
     */
    public static function aggregations(array $aggregations): array
    {
        return array_map(static fn(mixed $given): ScalarFunction|AggregatingFunction => $given instanceof ScalarFunction
            || $given instanceof AggregatingFunction
                ? $given
                : throw new InvalidArgumentException(
                    "aggregate() needs aggregations, as in aggregate(count(), sum('total')), but got "
                    . get_debug_type($given)
                    . '.',
                ), $aggregations);
    }

    /**
     * @param list<ScalarFunction> $functions
     * @return ?list<Reference> the same, if each can only be a column
     */
    public static function references(array $functions): ?array
    {
        $references = [];

        foreach ($functions as $function) {
            if (!$function instanceof Reference || !Expressions::isPlain($function)) {
                return null;
            }

            $references[] = $function;
        }

        return $references;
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
