<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Partition;

/**
 * Tells whether a partition column that is left as text holds numbers that text order would get wrong.
 *
 * @internal
 */
final class NumericValues
{
    /**
     * @param list<?string> $values
     * @param bool $areAll false if directories that were not entered may hold more
     *
     * @return ?string the cause and the way out, for StringType::$misordering
     */
    public static function misordering(string $column, array $values, bool $areAll): ?string
    {
        $numbers = array_unique(array_diff(array_map(strval(...), $values), ['']));

        if ($numbers === [] || preg_grep('~^-?\d+(?:\.\d+)?(?:e[+-]\d+)?$~iD', $numbers, PREG_GREP_INVERT) !== []) {
            return null;
        }

        $shapes = array_unique(array_map(static fn(string $number): string => strtr(
            $number,
            '123456789',
            '000000000',
        ), $numbers));
        $isEven = count($shapes) === 1 && strpbrk(implode('', $shapes), '-eE') === false;

        // Padding, or a year in front, shows that the values out of sight are as wide as these.
        if ($isEven && ($areAll || preg_grep('~^(?:0\d|(?:19|20)\d\d(?:\d\d){0,3}$)~D', $numbers) !== [])) {
            return null;
        }

        return sprintf(
            'Its numbers come from the path, which has no types. Read it with partitionTypes(partition_types(%s: %s)).',
            $column,
            preg_grep('~[.e]~i', $numbers) === [] ? 'type_integer()' : 'type_float()',
        );
    }
}
