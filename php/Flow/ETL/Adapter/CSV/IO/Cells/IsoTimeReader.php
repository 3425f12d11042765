<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use DateTimeZone;

/**
 * Reads columns of ISO 8601 dates and datetimes. Parts of a datetime repeat far more often than whole ones, so the day,
 * the minute of the day and the rest are each parsed once and remembered.
 *
 * @internal
 */
final class IsoTimeReader
{
    private const MAX_REMEMBERED = 8192;

    /** @var array<string, int> */
    private array $days = [];

    /** @var array<string, int> */
    private array $minutes = [];

    /** @var array<string, int> */
    private array $tails = [];

    private readonly ?DateTimeZone $zone;

    /** @param null|DateTimeZone $zone that of datetimes without an offset, if not UTC */
    public function __construct(?DateTimeZone $zone = null)
    {
        $this->zone = $zone?->getName() === 'UTC' ? null : $zone;
    }

    /**
     * @param list<string> $cells
     * @return list<null|int> null where a cell is no date
     */
    public function dates(array $cells): array
    {
        $this->forgetIfFull();
        $values = [];

        foreach ($cells as $cell) {
            $values[] = $this->days[$cell] ?? self::remember($this->days, $cell, IsoTime::date($cell));
        }

        return $values;
    }

    /**
     * @param list<string> $cells
     * @return list<null|int> null where a cell is not a date with a time
     */
    public function dateTimes(array $cells): array
    {
        $this->forgetIfFull();
        $values = [];

        foreach ($cells as $cell) {
            $day = \substr($cell, 0, 10);
            $minute = \substr($cell, 10, 6);
            $tail = \substr($cell, 16);
            $days = $this->days[$day] ?? self::remember($this->days, $day, IsoTime::date($day));
            $minutes = $this->minutes[$minute] ?? self::remember($this->minutes, $minute, IsoTime::minute($minute));
            $rest = $this->tails[$tail] ?? self::remember($this->tails, $tail, IsoTime::tail($tail));

            $values[] =
                $days === null || $minutes === null || $rest === null
                    ? null
                    : ($days * IsoTime::MICROS_PER_DAY) + $minutes + $rest;
        }

        if ($this->zone !== null) {
            foreach ($values as $row => $micros) {
                $values[$row] = IsoTime::inZone($this->zone, $cells[$row], $micros);
            }
        }

        return $values;
    }

    private function forgetIfFull(): void
    {
        $this->days = count($this->days) > self::MAX_REMEMBERED ? [] : $this->days;
        $this->tails = count($this->tails) > self::MAX_REMEMBERED ? [] : $this->tails;
    }

    /** @param array<string, int> $known */
    private static function remember(array &$known, string $text, ?int $value): ?int
    {
        if ($value !== null) {
            $known[$text] = $value;
        }

        return $value;
    }
}
