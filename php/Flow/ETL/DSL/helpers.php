<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use DateInterval;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\NativePHPRandomValueGenerator;
use Flow\ETL\Foundation\RandomValueGenerator;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Value\Temporal;

// These work on PHP values at once. They are not expressions.

/** The length of an interval, in which a day has 24 hours. Months are refused, unless `diff()` counted them. */
function date_interval_to_microseconds(DateInterval $interval): int
{
    try {
        return Temporal::intervalMicros($interval);
    } catch (CastingException $cause) {
        throw new InvalidArgumentException($cause->getMessage(), previous: $cause);
    }
}

/** The length of an interval, without any fraction of a millisecond. */
function date_interval_to_milliseconds(DateInterval $interval): int
{
    return \intdiv(date_interval_to_microseconds($interval), 1000);
}

/** The length of an interval, where a fraction counts as a whole second. */
function date_interval_to_seconds(DateInterval $interval): int
{
    $micros = date_interval_to_microseconds($interval);

    return \intdiv($micros, Temporal::SECOND) + (($micros % Temporal::SECOND) <=> 0);
}

/** One random integer, with both ends included. */
function generate_random_int(
    int $start = PHP_INT_MIN,
    int $end = PHP_INT_MAX,
    RandomValueGenerator $generator = new NativePHPRandomValueGenerator(),
): int {
    return $generator->int($start, $end);
}

/** One random text, by default of hexadecimal digits. For one in each row, use `random_string()`. */
function generate_random_string(
    int $length = 32,
    RandomValueGenerator $generator = new NativePHPRandomValueGenerator(),
): string {
    return $generator->string($length);
}

/**
 * Whether a PHP value is of the type, or of any in a list, which may also name classes and PHP's own types.
 *
 * @param Type|array<Type|string> $type
 */
function is_type(Type|array $type, mixed $value): bool
{
    $fits = static fn(Type|string $type): bool => (
        $type instanceof Type
            ? $type->isValid($value)
            : match (\strtolower($type)) {
                'null' => $value === null,
                'bool', 'boolean' => \is_bool($value),
                'int', 'integer' => \is_int($value),
                'float' => \is_float($value),
                'str', 'string' => \is_string($value),
                'list' => \is_array($value) && \array_is_list($value),
                'array' => \is_array($value),
                'object' => \is_object($value),
                default => \class_exists($type) || \interface_exists($type)
                    ? $value instanceof $type
                    : throw new InvalidArgumentException(
                        "is_type() knows no type or class \"{$type}\". Give it a type, such as type_date().",
                    ),
            }
    );

    return \in_array(true, \array_map($fits, \is_array($type) ? $type : [$type]), true);
}
