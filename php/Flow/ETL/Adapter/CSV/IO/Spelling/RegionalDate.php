<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Spelling;

use Flow\Native\Shape;

/**
 * Dates with a four-digit year and perhaps a time. Those that start with the year or name their month in English
 * are always read. Those like 01/02/2024 are read only with one separator, in one order.
 *
 * @internal
 */
final readonly class RegionalDate implements Spelling
{
    private const MONTHS = [
        'january',
        'february',
        'march',
        'april',
        'may',
        'june',
        'july',
        'august',
        'september',
        'october',
        'november',
        'december',
    ];

    /** 2024.1.15 is left out, as it is more often a version than a date. */
    private const SELF_EVIDENT = [
        '~^(?<y>\d{4})([/-])(?<m>\d\d?)\2(?<d>\d\d?)(?<time>\D.*)?$~D',
        '~^(?<y>\d{4})\.(?<m>\d\d)\.(?<d>\d\d)(?<time>\D.*)?$~D',
        '~^(?<y>\d{4})年(?<m>\d\d?)月(?<d>\d\d?)日(?<time>.*)$~D',
        '~^(?<d>\d\d?)(?:st|nd|rd|th|\.)?[ /-](?<m>[A-Za-z]{3,9})[.,]?[ /-](?<y>\d{4})(?<time>\D.*)?$~D',
        '~^(?<m>[A-Za-z]{3,9})\.?[ /-](?<d>\d\d?)(?:st|nd|rd|th)?,?[ /-](?<y>\d{4})(?<time>\D.*)?$~D',
    ];

    private const TIME =
        "~^(?:T|,? )(\\d\\d?)(:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?)(?:(?: |\u{202F})?([AaPp])[Mm])?"
            . '(?: ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?))?$~D';

    /**
     * @param list<non-empty-string> $patterns
     * @param !Shape::ParsingDateOrder|null $order
     */
    private function __construct(
        private array $patterns,
        private ?array $order = null,
    ) {}

    public static function selfEvident(): self
    {
        return new self(self::SELF_EVIDENT);
    }

    /**
     * A column that mixes separators may have been half converted by a spreadsheet, and so mix orders too.
     *
     * @return list<self> day first and month first, for each separator
     */
    public static function orders(): array
    {
        $orders = [];

        foreach (['/' => '/', '-' => '-', '.' => '\. ?'] as $mark => $separator) {
            foreach ([['d', 'm'], ['m', 'd']] as [$first, $second]) {
                $orders[] = new self([
                    "~^(?<{$first}>\\d\\d?){$separator}(?<{$second}>\\d\\d?){$separator}(?<y>\\d{4})(?<time>\\D.*)?$~D",
                    ...self::SELF_EVIDENT,
                ], ['separator' => ord($mark), 'is_day_first' => $first === 'd']);
            }
        }

        return $orders;
    }

    /** @return array{regional_date: !Shape::ParsingDateOrder|null} */
    public function description(): array
    {
        return ['regional_date' => $this->order];
    }

    public function plain(string $text): ?string
    {
        $parts = [];

        foreach ($this->patterns as $pattern) {
            if (preg_match($pattern, $text, $parts) === 1) {
                $month = self::month($parts['m']);
                $time = self::time($parts['time'] ?? '');

                return $month === null || $time === null
                    ? null
                    : sprintf('%s-%02d-%02d%s', $parts['y'], $month, (int) $parts['d'], $time);
            }
        }

        return null;
    }

    private static function month(string $text): ?int
    {
        if (strlen($text) <= 2) {
            return (int) $text;
        }

        $name = strtolower($text);

        foreach (self::MONTHS as $index => $month) {
            if (str_starts_with($month, $name)) {
                return $index + 1;
            }
        }

        return null;
    }

    private static function time(string $text): ?string
    {
        $parts = [];

        if (preg_match(self::TIME, $text, $parts) !== 1) {
            return $text === '' ? '' : null;
        }

        $hour = (int) $parts[1];
        $half = strtolower($parts[3] ?? '');

        if ($half !== '' && ($hour < 1 || $hour > 12)) {
            return null;
        }

        $hour = $half === '' ? $hour : ($hour % 12) + ($half === 'p' ? 12 : 0);

        return sprintf('T%02d%s%s', $hour, $parts[2], str_replace(['UTC', 'GMT'], 'Z', $parts[4] ?? ''));
    }
}
