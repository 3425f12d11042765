<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Spelling;

/** @internal What one cell shows of its column's decimal separator, whatever the other cells hold. */
enum NumberMark: string
{
    /** Such as 1.5, 0.125 or 1,234.5. */
    case DecimalPoint =
        '(?!' . self::GROUP . '\.\d{3} *$)(?:\d*+|' . self::GROUP . '(?:,\d{3})++)\.\d++(?:[eE][+-]?\d++)?';

    /** Such as 3,5 or 1.234,5, and 1.234.567, whose points can only group. */
    case DecimalComma = '(?!' . self::GROUP . '[.,]\d{3} *$)(?:\d++,\d++|' . self::GROUP . '(?:\.\d{3})++(?:,\d++)?)';

    /** Such as 1.200, which either can be. */
    case OpenPoint = self::OPEN_POINT;

    public const OPEN_POINT = self::GROUP . '\.\d{3}';

    /** The digits before a first mark of thousands. */
    private const GROUP = '[1-9]\d{0,2}';

    /**
     * @param array<array-key, string> $cells
     * @return array<array-key, string> those that have one of the marks
     */
    public static function grep(array $cells, self ...$marks): array
    {
        $found = $marks === [] ? [] : preg_grep(self::pattern(...$marks), $cells);

        return $found === false ? [] : $found;
    }

    /** @return non-empty-string */
    public static function pattern(self ...$marks): string
    {
        $shapes = array_map(static fn(self $mark): string => $mark->value, $marks);

        return '/^ *+[+-]?+(?:' . implode('|', $shapes) . ') *$/D';
    }
}
