<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use DateInterval;
use DateTimeInterface;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type\BaseType;
use Flow\Types\Value\Temporal;

/** A time of day or a duration, to the microsecond. */
final class TimeType extends BaseType
{
    private const CLOCK = '/^(-?)(\d{1,9}):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,9}))?)?$/D';

    private static ?self $duration = null;

    /**
     * What a reader gives a column that is stored as durations. It equals `time`, but Parquet then stores it so again.
     *
     * @internal
     */
    public static function duration(): self
    {
        return self::$duration ??= new self();
    }

    public function isValid(mixed $value): bool
    {
        return $value instanceof DateInterval;
    }

    public function cast(mixed $value): DateInterval
    {
        $micros = match (true) {
            $value instanceof DateInterval => Temporal::intervalMicros($value),
            $value instanceof DateTimeInterface => $this->fromText($value->format('H:i:s.u')),
            is_string($value) => $this->fromText($value),
            is_int($value), is_float($value) => Temporal::secondsToMicros($value),
            default => null,
        };

        return Temporal::interval($micros ?? throw new CastingException($value, $this));
    }

    public function toString(): string
    {
        return 'time';
    }

    private function fromText(string $text): ?int
    {
        $parts = [];

        if (preg_match(self::CLOCK, $text, $parts) === 1) {
            $seconds = ((int) $parts[2] * 3600) + ((int) $parts[3] * 60) + (int) ($parts[4] ?? 0);
            $micros = ($seconds * Temporal::SECOND) + (int) substr(($parts[5] ?? '') . '000000', 0, 6);

            return $parts[1] === '-' ? -$micros : $micros;
        }

        try {
            return str_starts_with($text, 'P') ? Temporal::intervalMicros(new DateInterval($text)) : null;
        } catch (\Exception) {
            return null;
        }
    }
}
