<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Spelling;

/** @internal Numbers with a decimal comma, grouped thousands, full-width digits, or a minus as typesetters or accountants write it. */
final readonly class RegionalNumber implements Spelling
{
    /** Spaces of every width, and the Swiss apostrophe. Nobody separates decimals with these. */
    private const NEUTRAL_MARKS = " |\u{A0}|\u{202F}|\u{2009}|'|\u{2019}";

    /** @var non-empty-string */
    private string $pattern;

    /** @param null|'.'|',' $decimalSeparator null reads only whole numbers, which look the same with either */
    public function __construct(
        public ?string $decimalSeparator,
    ) {
        [$marks, $lakhs, $fraction] = match ($decimalSeparator) {
            '.' => ['|,', '|[1-9]\d?(?:,\d\d)+,\d{3}', '(?:\.(\d*+))?([eE][+-]?\d++)?'],
            ',' => ['|\.', '', '(?:,(\d++))?([eE][+-]?\d++)?'],
            null => ['', '', ''],
        };
        $grouped = '[1-9]\d{0,2}(' . self::NEUTRAL_MARKS . $marks . ')\d{3}(?:\3\d{3})*+';
        $this->pattern = "/^([+-]|\u{2212}|)({$grouped}{$lakhs}|\\d*+){$fraction}$/D";
    }

    /** @return array{regional_number: ?int} */
    public function description(): array
    {
        return ['regional_number' => $this->decimalSeparator === null ? null : ord($this->decimalSeparator)];
    }

    public function plain(string $text): ?string
    {
        $parts = [];

        if (\str_contains($text, "\xEF")) {
            $text = mb_convert_kana($text, 'a', 'UTF-8');
        }

        // Cells that were pasted from a web page end in no-break spaces.
        if (\str_contains($text, "\u{A0}")) {
            $text = (string) \preg_replace("/^(?:\u{A0}| )+|(?:\u{A0}| )+$/D", '', $text);
        }

        // (1990) and 1990- are more likely years.
        if (\strspn($text, ')-', -1) === 1 && \preg_match('/^\(?(?:19|20)\d\d.$/D', $text) !== 1) {
            $text = (string) \preg_replace('/^(?|\((\d.*)\)|(\d.*)-)$/D', '-$1', $text);
        }

        if (preg_match($this->pattern, $text, $parts, PREG_UNMATCHED_AS_NULL) !== 1 || isset($parts[3], $parts[5])) {
            return \preg_match('/^[+-]?(?:nan|inf|infinity)$/Di', $text) === 1 ? $text : null;
        }

        $sign = str_replace("\u{2212}", '-', $parts[1]);
        $whole = str_replace($parts[3] ?? ',', '', $parts[2]);

        return $sign . $whole . (isset($parts[4]) ? ".{$parts[4]}" : '') . ($parts[5] ?? '');
    }
}
