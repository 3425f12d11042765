<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use DateTimeInterface;
use DateTimeZone;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type\BaseType;
use Flow\Types\Value\Temporal;

final class TimeZoneType extends BaseType
{
    public function isValid(mixed $value): bool
    {
        return $value instanceof DateTimeZone;
    }

    public function cast(mixed $value): DateTimeZone
    {
        $name = match (true) {
            is_string($value) => $value,
            $value instanceof DateTimeZone => $value->getName(),
            $value instanceof DateTimeInterface => $value->format('e'),
            default => throw new CastingException($value, $this),
        };

        return (
            Temporal::zone($name) ?? throw new CastingException($name, $this, 'it is not UTC, an IANA name or +HH:MM')
        );
    }

    public function toString(): string
    {
        return 'timezone';
    }
}
