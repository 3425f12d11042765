<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

/** @internal Tests many cells in one call, which is far quicker than a loop. Keys are kept. */
final class Cells
{
    /**
     * @param non-empty-string $pattern
     * @param array<int, string> $cells
     * @return array<int, string>
     */
    public static function matching(string $pattern, array $cells): array
    {
        $found = preg_grep($pattern, $cells);

        return $found === false ? [] : $found;
    }

    /**
     * @param non-empty-string $pattern
     * @param array<int, string> $cells
     * @return array<int, string>
     */
    public static function without(string $pattern, array $cells): array
    {
        $rest = preg_grep($pattern, $cells, PREG_GREP_INVERT);

        return $rest === false ? $cells : $rest;
    }
}
