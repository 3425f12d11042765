<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Closure;
use DateTimeInterface;
use Flow\ETL\API\Config\Algorithm\AlgorithmBuilder;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Functions\ScalarFunction;
use Stringable;

/**
 * Checks what verbs are given, so that a mistake gets an error that shows the right form.
 *
 * @internal
 */
final class Arguments
{
    /** @param string ...$types classes, or names as `get_debug_type()` gives them */
    public static function expect(string $verb, mixed $value, string ...$types): void
    {
        foreach ($types as $type) {
            if ($value instanceof $type || get_debug_type($value) === $type) {
                return;
            }
        }

        throw Usage::refusal($verb, $value);
    }

    /** PHP drops surplus arguments without a word, and the result would then not be the one that was asked for. */
    public static function atMost(string $verb, int $most, int $given): void
    {
        if ($given > $most) {
            throw Usage::surplus($verb);
        }
    }

    /**
     * @template T of object
     * @param class-string<T> $class
     * @return T
     */
    public static function instance(string $verb, mixed $value, string $class): object
    {
        return $value instanceof $class ? $value : throw Usage::refusal($verb, $value);
    }

    /** Takes what a parameter of that type would from a file without strict types, such as the text of a request. */
    public static function integer(string $verb, mixed $value): int
    {
        $whole = is_numeric($value) ? filter_var($value, FILTER_VALIDATE_INT) : false;

        return $whole === false ? throw Usage::refusal($verb, $value) : $whole;
    }

    /** PHP turns a name such as "2024" into an integer when it has been an array key. */
    public static function text(string $verb, mixed $value): string
    {
        return is_string($value) || is_int($value) || $value instanceof Stringable
            ? (string) $value
            : throw Usage::refusal($verb, $value);
    }

    /**
     * @param array<array-key, mixed> $columns
     * @return non-empty-list<string>
     */
    public static function someNames(string $verb, array $columns): array
    {
        $names = self::names($verb, $columns);

        return $names === [] ? throw Usage::refusal($verb, []) : $names;
    }

    public static function callback(string $verb, mixed $value): Closure
    {
        return is_callable($value) ? $value(...) : throw Usage::refusal($verb, $value);
    }

    public static function operand(string $verb, mixed $value, bool $takesValues = true): ScalarFunction
    {
        return $takesValues && ($value === null || is_scalar($value) || $value instanceof DateTimeInterface)
            ? Expressions::of($value)
            : self::instance($verb, $value, ScalarFunction::class);
    }

    public static function column(string $verb, mixed $column): Reference
    {
        return $column instanceof Reference ? $column : new ColumnReference(self::text($verb, $column));
    }

    /**
     * @param array<array-key, mixed> $columns each a name or a reference, or several
     * @return list<string>
     */
    public static function names(string $verb, array $columns): array
    {
        return array_map(static fn(mixed $column): string => self::column($verb, $column)->to(), self::flat($columns));
    }

    /**
     * @param array<array-key, mixed> $arguments each an item, or several; a string key names its item, as `as()` does
     * @return list<mixed>
     */
    public static function flat(array $arguments): array
    {
        $flat = [];

        /** @var mixed $items */
        foreach ($arguments as $key => $items) {
            /** @var mixed $items */
            $items = $items instanceof References ? $items->all() : $items;

            /** @var mixed $item */
            foreach (is_array($items) ? $items : [$key => $items] as $name => $item) {
                $flat[] = is_string($name) ? KeyedColumn::of($name, $item) : $item;
            }
        }

        return $flat;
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
        $items = [$first, ...($second === null && !array_is_list($more) ? [] : [$second]), ...$more];
        /** @var mixed $last */
        $last = end($items);
        $algorithm = match (true) {
            $last instanceof $class => $last,
            $last instanceof AlgorithmBuilder => throw new InvalidArgumentException(
                "{$verb}() needs a {$class}, but got " . $last::class . '.',
            ),
            default => null,
        };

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
    public static function batchSize(string $verb, mixed $size): int
    {
        $size = self::integer($verb, $size);

        return $size > 0
            ? $size
            : throw new InvalidArgumentException("{$verb}() needs batches of at least 1 row, but got {$size}.");
    }

    public static function rowCount(string $verb, mixed $count): int
    {
        $count = self::integer($verb, $count);

        return $count >= 0
            ? $count
            : throw new InvalidArgumentException("{$verb}() needs 0 or more rows, but got {$count}.");
    }
}
