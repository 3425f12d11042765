<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use DateTimeImmutable;
use DateTimeInterface;
use Flow\Types\Type\BaseType;
use Flow\Types\Value\Moments;
use Flow\Types\Value\Temporal;

/** A calendar day. PHP sees midnight UTC. */
final class DateType extends BaseType
{
    private static ?self $ofInstants = null;

    /**
     * The type of date objects that were taken for days because they are midnight UTC. It equals any other date type,
     * but its values stay the instants that they were.
     *
     * @internal
     */
    public static function ofInstants(): self
    {
        return self::$ofInstants ??= new self();
    }

    public function isValid(mixed $value): bool
    {
        return $value instanceof DateTimeInterface && $value->format('His.u') === '000000.000000';
    }

    public function cast(mixed $value): DateTimeImmutable
    {
        return Temporal::date(Temporal::days(Moments::read($value, Temporal::utc(), $this)));
    }

    public function toString(): string
    {
        return 'date';
    }
}
