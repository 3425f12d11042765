<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Generator;

/** @internal Tells a last row that may add up the others. Only the user knows whether it is wanted. */
final class Totals
{
    private const LABEL =
        '(?:(?:grand|sub)[ -]?)?(?:total(?:s|e|es|t)?|totaal|sum(?:me|ma|a)?|somme|(?:ins)?gesamt'
            . '(?:summe|ergebnis)?|razem|celkem|toplam|Итого|Всего|合計|合计|总计)';

    /** Fewer numbers often add up to the next by chance. */
    private const FEWEST_ADDENDS = 3;

    /**
     * @param Generator<int, Line, mixed, bool> $rows from the last upwards
     * @param bool $isWhole whether the first row is in reach
     */
    public static function find(Generator $rows, bool $isWhole): ?Line
    {
        $last = $rows->current();
        $looks = $last?->looks() ?? [];
        $numbers = array_filter($looks, static fn(Look $look): bool => $look->isNumber());

        if ($last === null || $numbers === []) {
            return null;
        }

        $rows->next();
        $position = (int) array_key_first($last->filled);
        $label = $last->filled[$position];

        if (preg_match('/^' . self::LABEL . ' ?:?$/Di', $label) === 1) {
            return self::comesAgain($label, $position, $rows) ? null : $last;
        }

        // A row that names nothing where the one above it does, or starts with such a label, needs just one sum.
        $isHinted =
            count($numbers) === count($looks) && isset($rows->current()?->filled[0]) && $position > 0
            || preg_match('/^' . self::LABEL . '\b/i', $label) === 1;
        $totals = array_map(self::number(...), array_intersect_key($last->filled, $numbers));

        return self::addUp($rows, $totals, $isHinted, $isWhole) ? $last : null;
    }

    /**
     * Then it is a value of its column, such as `Total` beside `Female` and `Male` for each year.
     *
     * @param Generator<int, Line, mixed, bool> $rows
     */
    private static function comesAgain(string $label, int $position, Generator $rows): bool
    {
        for (; $rows->valid(); $rows->next()) {
            if (($rows->current()?->filled[$position] ?? null) === $label) {
                return true;
            }
        }

        return false;
    }

    /**
     * @param Generator<int, Line, mixed, bool> $rows
     * @param array<int, float> $rests by position
     */
    private static function addUp(Generator $rows, array $rests, bool $isHinted, bool $isWhole): bool
    {
        $needed = $isHinted ? 1 : 2;
        $addends = [];

        for (; count($rests) >= $needed && $rows->valid(); $rows->next()) {
            foreach (array_intersect_key($rows->current()->filled ?? [], $rests) as $position => $cell) {
                $rests[$position] -= self::number($cell);
                $addends[$position] = ($addends[$position] ?? 0) + (int) (self::number($cell) > 0);
            }

            $rests = array_filter($rests, static fn(float $rest): bool => $rest > -0.005);
        }

        // Of a long table, all that shows is that the last row outweighs very many.
        $sums = array_filter(
            $rests,
            static fn(float $rest, int $position): bool => (
                ($addends[$position] ?? 0) >= self::FEWEST_ADDENDS
                && ($isWhole ? $rest < 0.005 : $isHinted)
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
