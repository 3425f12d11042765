<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Spelling;

use DateTimeImmutable;
use DateTimeZone;

/** @internal Dates in the formats that the user gave, or else in ISO 8601. */
final readonly class FormattedDate implements Spelling
{
    private DateTimeZone $utc;

    private bool $takesIso;

    /** ISO 8601, with a Z if the format gives the instant rather than a time on the clock. */
    private string $plainFormat;

    public function __construct(
        private ?string $dateFormat,
        private ?string $dateTimeFormat,
    ) {
        $this->utc = new DateTimeZone('UTC');
        $letters = (string) preg_replace('/\\\\[^Z]/s', '', $dateTimeFormat ?? '');
        $this->plainFormat = 'Y-m-d\TH:i:s.u' . (strpbrk($letters, 'eTOPpUZ') === false ? '' : '\Z');
        // Beside year-day-month, a cell that looks like ISO 8601 is a mistake.
        $this->takesIso = preg_match('/Y-[dj]/', "{$dateFormat} {$dateTimeFormat}") !== 1;
    }

    public function plain(string $text): ?string
    {
        return (
            $this->parse($this->dateFormat, $text)?->format('Y-m-d') ?? $this
                ->parse($this->dateTimeFormat, $text)
                ?->setTimezone($this->utc)
                ->format($this->plainFormat)
            ?? ($this->takesIso && preg_match('/^\d{4}-\d\d-\d\d/', $text) === 1 ? $text : null)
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
