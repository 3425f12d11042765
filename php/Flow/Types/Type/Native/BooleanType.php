<?php

declare(strict_types=1);

namespace Flow\Types\Type\Native;

use Flow\Types\Exception\CastingException;
use Flow\Types\Type\BaseType;

final class BooleanType extends BaseType
{
    public function isValid(mixed $value): bool
    {
        return is_bool($value);
    }

    public function cast(mixed $value): bool
    {
        return match (true) {
            is_bool($value) => $value,
            is_int($value) => $value !== 0,
            is_float($value) && is_finite($value) => $value !== 0.0,
            is_string($value) => match (strtolower($value)) {
                'true', '1', 'yes', 'on' => true,
                'false', '0', 'no', 'off' => false,
                default => throw new CastingException($value, $this),
            },
            default => throw new CastingException($value, $this),
        };
    }

    public function toString(): string
    {
        return 'boolean';
    }
}
