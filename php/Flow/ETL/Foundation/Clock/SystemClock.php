<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Clock;

use DateTimeImmutable;
use DateTimeZone;

/** The real time, in one zone. */
final class SystemClock
{
    public function __construct(
        private readonly DateTimeZone $timezone,
    ) {}

    /** In PHP's default zone, as it is now. */
    public static function system(): self
    {
        return new self((new DateTimeImmutable())->getTimezone());
    }

    public static function utc(): self
    {
        return new self(new DateTimeZone('UTC'));
    }

    public function now(): DateTimeImmutable
    {
        return new DateTimeImmutable(timezone: $this->timezone);
    }
}
