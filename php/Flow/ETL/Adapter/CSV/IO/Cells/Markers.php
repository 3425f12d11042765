<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Values\Schema\ColumnKind;

/** @internal What programs write for a missing value. In an inferred column that is not text, it is null. */
final class Markers
{
    /** The native sampler relies on those that start with a letter being short and starting with an N. */
    public const ALL = [
        'NA',
        'na',
        'N/A',
        'n/a',
        'N/a',
        'N.A.',
        'n.a.',
        'n.a',
        'N.A',
        '<NA>',
        'NaT',
        'NULL',
        'null',
        'Null',
        '(null)',
        '(NULL)',
        'None',
        'none',
        'NONE',
        'nil',
        'Nil',
        'NIL',
        '\N',
        '-',
        '--',
        '–',
        '—',
        '#N/A',
        '#NA',
        '#DIV/0!',
        '#VALUE!',
        '#REF!',
        '#NAME?',
        '#NUM!',
        '#NULL!',
        '#SPILL!',
        '#CALC!',
        '#ERROR!',
        '#NV',
        '#WERT!',
        '#BEZUG!',
        '#ZAHL!',
        '#VALEUR!',
        '#N/D',
        '#¡DIV/0!',
        '#¡VALOR!',
    ];

    /** A float among numbers, and a missing value among dates or booleans. */
    public const NOT_A_NUMBER = '/^ *-?nan *$/Di';

    /** @param string $text without spaces around it */
    public static function meanNull(string $text, ColumnKind $kind): bool
    {
        return (
            \in_array($text, self::ALL, true)
            || $kind !== ColumnKind::Integer
            && $kind !== ColumnKind::Decimal
            && \preg_match(self::NOT_A_NUMBER, $text) === 1
        );
    }

    /**
     * @param array<int, string> $cells
     * @return array<int, string> those that are markers, NaN or blank
     */
    public static function orBlanks(array $cells): array
    {
        /** @var null|non-empty-string $pattern */
        static $pattern = null;
        $pattern ??= '~^ *+(?:(?i:-?nan)|' . implode('|', array_map(preg_quote(...), self::ALL)) . '|) *$~D';

        return Cells::matching($pattern, $cells);
    }
}
