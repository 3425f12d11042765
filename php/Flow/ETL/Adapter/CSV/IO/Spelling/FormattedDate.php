<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Spelling;

use DateTimeImmutable;
use DateTimeZone;
use Flow\ETL\IO\Native\Description\TimeEncoder;
use Flow\ETL\IO\Native\Description\Zones;
use Flow\Native\Shape;
use Flow\Types\Type\Logical\DateTimeType;

/** @internal Dates in the formats that the user gave, or else in ISO 8601. */
final readonly class FormattedDate implements Spelling
{
    /** Whether the format gives the instant rather than a time on the clock. */
    public bool $hasOffset;

    private DateTimeZone $utc;

    private bool $takesIso;

    public function __construct(
        private ?string $dateFormat,
        private ?string $dateTimeFormat,
    ) {
        $this->utc = new DateTimeZone('UTC');
        $letters = (string) preg_replace('/\\\\[^Z]/s', '', $dateTimeFormat ?? '');
        $this->hasOffset = strpbrk($letters, 'eTOPpUZ') !== false;
        // Beside year-day-month, a cell that looks like ISO 8601 is a mistake.
        $this->takesIso = preg_match('/Y-[dj]/', "{$dateFormat} {$dateTimeFormat}") !== 1;
    }

    /** @return array{formatted_date: !Shape::ParsingDateFormats}|null */
    public function description(): ?array
    {
        [$date, $dateTime] = [self::parser($this->dateFormat), self::parser($this->dateTimeFormat)];

        return (
            [$date === null, $dateTime === null] === [$this->dateFormat === null, $this->dateTimeFormat === null]
                ? ['formatted_date' => [
                    'date' => $date,
                    'datetime' => $dateTime,
                    'has_offset' => $this->hasOffset,
                    'takes_iso' => $this->takesIso,
                ]]
                : null
        );
    }

    public function plain(string $text): ?string
    {
        return (
            $this->parse($this->dateFormat, $text)?->format('Y-m-d') ?? $this
                ->parse($this->dateTimeFormat, $text)
                ?->setTimezone($this->utc)
                ->format($this->hasOffset ? 'Y-m-d\TH:i:s.u\Z' : 'Y-m-d\TH:i:s.u')
            ?? ($this->takesIso && preg_match('/^\d{4}-\d\d-\d\d/', $text) === 1 ? $text : null)
        );
    }

    /** @return !Shape::DateParser|null */
    private static function parser(?string $format): ?array
    {
        $letters = $format === null ? null : TimeEncoder::letters($format);

        return (
            $letters === null
                ? null
                : ['format' => base64_encode($letters), 'reads_iso' => false, 'zone' => Zones::of(new DateTimeType())]
        );
    }

    private function parse(?string $format, string $text): ?DateTimeImmutable
    {
        if ($format === null || str_contains($text, "\0")) {
            return null;
        }

        $parsed = DateTimeImmutable::createFromFormat("!{$format}", $text, $this->utc);

        // PHP turns 31 February into a day in March, and only warns.
        if ($parsed === false || DateTimeImmutable::getLastErrors() !== false) {
            return null;
        }

        // For a four-digit year, it also takes 24 as the year 0024.
        $year = $parsed->format('Y');

        return (int) $year < 1000 && !str_contains($text, $year) ? null : $parsed;
    }
}
