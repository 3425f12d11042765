<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

/**
 * The columns that take a row's place in its source, and the outcome of each rule, to a `check()`. No user sees them.
 *
 * @internal
 */
final class Hidden
{
    public const URI = '<source uri>';
    public const OFFSET = '<source offset>';
    public const LINE = '<source line>';

    public const PLACE = [self::URI, self::OFFSET, self::LINE];

    public static function rule(int $position): string
    {
        return '<rule ' . ($position + 1) . '>';
    }

    public static function is(string $column): bool
    {
        return str_starts_with($column, '<') && preg_match('/^<(source (uri|offset|line)|rule \d+)>$/D', $column) === 1;
    }

    /**
     * @param list<string> $columns
     * @return list<string>
     */
    public static function without(array $columns): array
    {
        return array_values(array_filter($columns, static fn(string $column): bool => !self::is($column)));
    }
}
