<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

use Generator;
use NoRewindIterator;

/** @internal Tells a row that may add up the others. Only the user knows whether it is wanted. */
final class Totals
{
    private const LABEL =
        '(?:(?:grand|sub)[ -]?)?(?:total(?:s|e|es|t)?|totaal|sum(?:me|ma|a)?|somme|(?:ins)?gesamt'
            . '(?:summe|ergebnis)?|razem|celkem|toplam|Итого|Всего|合計|合计|总计)';

    /** Part of a label that may name the totals, or just as well a row. */
    private const HINT = '/' . self::LABEL . '(?!\pL)|^(?:all|alle|overall)\b/iu';

    /** What may follow the totals. */
    private const STATISTIC = '/^(?:average|avg|mean|median|count|min|max):?$/Di';

    /**
     * Whether it has numbers under such a label. A label that comes again is a value of its column, as `Total` is
     * beside `Female` and `Male` for each year.
     *
     * @param iterable<Line> $others
     */
    public static function isLabelled(Line $row, iterable $others): bool
    {
        $position = (int) array_key_first($row->filled);
        $label = $row->filled[$position] ?? '';

        if (preg_match('/^' . self::LABEL . ' ?:?$/Diu', $label) !== 1 || self::numbers($row) === []) {
            return false;
        }

        foreach (stripos($label, 'sub') === 0 ? [] : $others as $other) {
            if (($other->filled[$position] ?? null) === $label) {
                return false;
            }
        }

        return true;
    }

    /**
     * @param Generator<int, Line, mixed, bool> $rows from the last upwards
     * @param bool $isWhole whether the first row is in reach
     */
    public static function find(Generator $rows, bool $isWhole): ?Line
    {
        do {
            $last = $rows->current();
            $rows->next();
        } while (preg_match(self::STATISTIC, $last?->filled[0] ?? '') === 1);

        $above = $rows->current();

        if ($last === null || $above === null) {
            return null;
        }

        if (self::isLabelled($last, new NoRewindIterator($rows))) {
            return $last;
        }

        // A row with no label, or a word where the rows have values, needs less proof.
        $label = $last->filled[0] ?? null;
        $isHinted = $label === null
            ? isset($above->filled[0]) && count(self::numbers($last)) === count($last->looks())
            : preg_match(self::HINT, $label) === 1 || Look::of($label) === Look::Word && isset($above->values()[0]);

        if (!$isHinted && !$isWhole) {
            return null;
        }

        $sums = array_map(self::number(...), self::numbers($last));

        return self::addUp($rows, $sums, $isHinted, $isWhole) ? $last : null;
    }

    /** @return array<int, string> by position */
    private static function numbers(Line $row): array
    {
        return array_intersect_key(
            $row->filled,
            array_filter($row->looks(), static fn(Look $look): bool => $look->isNumber()),
        );
    }

    /**
     * @param Generator<int, Line, mixed, bool> $rows
     * @param array<int, float> $rests by position
     */
    private static function addUp(Generator $rows, array $rests, bool $isHinted, bool $isWhole): bool
    {
        [$needed, $fewestAddends] = $isHinted ? [1, 2] : [2, 3];
        $addends = [];

        for (; count($rests) >= $needed && $rows->valid(); $rows->next()) {
            foreach (array_intersect_key($rows->current()->filled ?? [], $rests) as $position => $cell) {
                $number = self::number($cell);
                $rests[$position] -= $number;
                $addends[$position] = ($addends[$position] ?? 0) + (int) ($number > 0);
            }

            $rests = array_filter($rests, static fn(float $rest): bool => $rest > -0.005);
        }

        // Of a long table, all that shows is that the last row outweighs very many.
        $sums = array_filter(
            $rests,
            static fn(float $rest, int $position): bool => (
                ($addends[$position] ?? 0) >= $fewestAddends
                && (!$isWhole || $rest < 0.005)
            ),
            ARRAY_FILTER_USE_BOTH,
        );

        return count($sums) >= $needed && $rows->getReturn();
    }

    /** The last mark is the decimal one, unless it is a comma before three digits. Text counts as zero. */
    private static function number(string $cell): float
    {
        $digits = (string) preg_replace(['/,(?=\d{3}\b)|[.,](?=.*[.,])/', '/[^\d.,-]/'], '', $cell);

        return floatval(strtr($digits, ',', '.'));
    }
}
