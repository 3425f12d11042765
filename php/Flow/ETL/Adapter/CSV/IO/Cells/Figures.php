<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\IO\Table\Fault;

/**
 * Counts the cells of a column that a person would call numbers or dates, in whatever spelling. Should the column
 * stay text, that tells whether ordering it would mislead.
 *
 * @internal
 */
final class Figures
{
    private const CURRENCY =
        '(?:[A-Z]{0,2}\$|\xC2[\xA2-\xA5]|\xE2\x82[\xA0-\xBF]'
            . '|(?:USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|PLN|CZK|SEK|NOK|DKK|INR|BRL)(?= ))';

    private const SPACE = '(?: |\xC2\xA0|\xE2\x80[\xAF\x89])';

    /** Perhaps grouped, but not a version or an address. */
    private const DIGITS =
        '(?:(?:\d{1,3}(?:(?:[,.\']|\xE2\x80\x99|' . self::SPACE . ')\d{3})+|\d++)(?:[.,]\d*+)?|[.,]\d++)';

    /** A phone number is a code. */
    private const NUMBER =
        '/^ *+(?!\+[\d ]{7,}$|0\d* \d|\d+(?:\.\d+){3}$)(?:[-+(<>~]|\xE2\x88\x92)?+(?:'
            . self::CURRENCY
            . self::SPACE
            . '?-?)?'
            . self::DIGITS
            . '(?:[eE][-+]\d++)?'
            . '(?:'
            . self::SPACE
            . '?(?:%|'
            . self::CURRENCY
            . '|[a-z]{1,3})|'
            . self::SPACE
            . '[A-Za-z\/\xC2-\xDF\x80-\xBF]{1,8})?[-)]? *$/D';

    private const MONTH = '(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?';

    /** Those that do not start with the year. */
    private const DATE =
        '~^ *+(?:\d\d?([/-])\d\d?\1|\d\d\.\d\d\.|\d\d?\. ?\d\d?\. ?(?=\d{4})|\d\d?[ /-]'
            . self::MONTH
            . '[ /-]|'
            . self::MONTH
            . ' \d\d?,? )(?:\d\d){1,2}(?:$|[ ,T])~D';

    private const PLAIN = '/^(?:-?(?:0|[1-9]\d{0,17})(?:\.\d++)?)$/D';

    /** What no spelling of a number has: another character, a leading zero, or too many digits. */
    private const DRESSED = '/[^-\d.,\' ]|^ *-?0\d|\d{19}/';

    private int $numbers = 0;
    private int $dates = 0;

    /** Other cells with a digit, such as A9. */
    private int $codes = 0;

    private int $words = 0;

    /** @var array<array-key, mixed> what stands before the numbers' fractions, with every digit as a zero */
    private array $widths = [];

    /** @var array<int, string> the first cell of each sort that can make a column text, by how surely it does */
    private array $offenders = [];

    public static function isOne(string $cell): bool
    {
        return \preg_match(self::NUMBER, $cell) === 1 || \preg_match(self::DATE, $cell) === 1;
    }

    /**
     * @param array<int, string> $cells in file order, and none that is missing
     * @param null|array<int, int> $counts how many cells each stands for
     */
    public function add(array $cells, ?array $counts): void
    {
        $count = static fn(array $some): int => $counts === null
            ? count($some)
            : array_sum(array_intersect_key($counts, $some));
        $odd = Cells::without(self::PLAIN, $cells);
        $others = Cells::without(self::NUMBER, $odd);
        $numbers = $others === [] ? $cells : array_diff_key($cells, $others);
        $this->numbers += $count($numbers);
        $this->measure($numbers);

        if ($odd === []) {
            return;
        }

        $dates = Cells::matching(self::DATE, $others);
        $text = array_diff_key($others, $dates);
        $codes = Cells::matching('/\d/', $text);
        $this->dates += $count($dates);
        $this->codes += $count($codes);
        $this->words += $count($text) - $count($codes);

        foreach ([
            $text,
            isset($this->offenders[1]) ? [] : Cells::matching(self::DRESSED, $odd),
            $odd,
        ] as $rank => $some) {
            if ($some !== []) {
                $this->offenders[$rank] ??= reset($some);
            }
        }
    }

    /** Why the column is text and what to do, if it is mainly numbers or dates that text order would jumble. */
    public function misordering(): ?string
    {
        $waysOut = match (true) {
            $this->prevail($this->numbers) && count($this->widths) > 1
                => 'Name cells that mean nothing with withNullValues(), set bad cells aside with withCorruptedRecords(), '
                . 'say how numbers are written with withDecimalSeparator(), or clean the text and cast() it.',
            $this->prevail($this->dates) => 'Say how dates are written with withDateFormat() or withDateTimeFormat(), '
                . 'and name cells that mean nothing with withNullValues().',
            default => null,
        };

        if ($waysOut === null) {
            return null;
        }

        $cell = $this->offenders === [] ? null : Fault::show($this->offenders[min(array_keys($this->offenders))]);

        return $cell === null
            ? "No type holds all its cells exactly. {$waysOut}"
            : "It is text because of cells such as {$cell}. {$waysOut}";
    }

    /** A few numbers among codes or titles are codes or titles too. */
    private function prevail(int $figures): bool
    {
        return $figures > 1 && $figures > $this->codes && ($figures * 4) >= $this->words;
    }

    /**
     * Text order is right for numbers of one width. A sign or an exponent counts as a second width.
     *
     * @param array<int, string> $numbers
     */
    private function measure(array $numbers): void
    {
        if ($numbers === [] || count($this->widths) > 1) {
            return;
        }

        $wholes = preg_replace('/^\D*+\d*+(?:[,\' ]\d{3}(?!\d))*+\K.*/s', '', $numbers) ?? [];
        $this->widths += array_flip(explode("\n", strtr(implode("\n", $wholes), '123456789', '000000000')));

        if (Cells::matching('/[-(]|\xE2\x88\x92|\d[eE]\+/', $numbers) !== []) {
            $this->widths += ['signed' => true];
        }
    }
}
