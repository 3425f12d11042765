<?php

declare(strict_types=1);

namespace Flow\Types\Type\Native;

use DateInterval;
use DateTimeInterface;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type\BaseType;
use Flow\Types\Value\Temporal;

final class FloatType extends BaseType
{
    private const NOT_FINITE = ['NAN' => NAN, 'INF' => INF, '-INF' => -INF];

    public function isValid(mixed $value): bool
    {
        return is_float($value);
    }

    public function cast(mixed $value): float
    {
        return match (true) {
            is_string($value) && is_numeric($value) && is_infinite((float) $value) => throw new CastingException(
                $value,
                $this,
                'it is out of range',
            ),
            is_numeric($value), is_bool($value) => (float) $value,
            is_string($value) => self::NOT_FINITE[$value] ?? throw new CastingException($value, $this),
            $value instanceof DateTimeInterface => (float) Temporal::micros($value) / Temporal::SECOND,
            $value instanceof DateInterval => (float) Temporal::intervalMicros($value) / Temporal::SECOND,
            default => throw new CastingException($value, $this),
        };
    }

    public function toString(): string
    {
        return 'float';
    }
}
