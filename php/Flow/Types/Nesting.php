<?php

declare(strict_types=1);

namespace Flow\Types;

use Flow\Types\Exception\InvalidArgumentException;

/**
 * How deep expressions and types may nest. PHP walks and frees them by recursion, and dies when its stack is full.
 *
 * The limits hold for the process, because both are built before any config exists. The defaults suit a stack of
 * 8 MiB: raise `ulimit -s` with them.
 */
final class Nesting
{
    private static int $expressions = 5000;

    private static int $types = 512;

    /** Each call in a chain is a level, except that a run of and() or of or() is one. */
    public static function limitExpressions(int $levels): void
    {
        self::$expressions = self::positive($levels);
    }

    /** Each list, map and structure is a level. */
    public static function limitTypes(int $levels): void
    {
        self::$types = self::positive($levels);
    }

    /** @internal */
    public static function checkExpression(int $levels): int
    {
        return $levels <= self::$expressions
            ? $levels
            : throw new InvalidArgumentException(sprintf(
                'An expression is nested more than %d levels deep. Split it over several withColumn() calls, '
                . 'or raise the limit with Nesting::limitExpressions().',
                self::$expressions,
            ));
    }

    /** @internal */
    public static function checkType(int $levels): int
    {
        return $levels <= self::$types
            ? $levels
            : throw new InvalidArgumentException(sprintf(
                'A type is nested more than %d levels deep. Keep such values as json, '
                . 'or raise the limit with Nesting::limitTypes().',
                self::$types,
            ));
    }

    private static function positive(int $levels): int
    {
        return $levels > 0
            ? $levels
            : throw new InvalidArgumentException("A nesting limit must be at least 1, but is {$levels}.");
    }
}
