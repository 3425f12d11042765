<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Clock;

use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** A clock for tests, which stands still until it is moved. */
final class FakeClock
{
    public function __construct(
        private DateTimeImmutable $dateTime = new DateTimeImmutable(),
    ) {}

    /** @param string $modify as `DateTimeImmutable::modify()` takes it */
    public function modify(string $modify): void
    {
        $moved = strtotime($modify) === false ? false : $this->dateTime->modify($modify);
        $this->dateTime = $moved === false
            ? throw new InvalidArgumentException("A clock cannot move by \"{$modify}\". Write it as \"+90 seconds\".")
            : $moved;
    }

    public function set(DateTimeImmutable $dateTime): void
    {
        $this->dateTime = $dateTime;
    }

    public function now(): DateTimeImmutable
    {
        return $this->dateTime;
    }
}
