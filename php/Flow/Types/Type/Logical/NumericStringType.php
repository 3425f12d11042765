<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Exception\CastingException;
use Flow\Types\Type\BaseType;
use Flow\Types\Value\Decimals;

final class NumericStringType extends BaseType
{
    public function isValid(mixed $value): bool
    {
        return is_string($value) && is_numeric($value);
    }

    public function cast(mixed $value): string
    {
        return match (true) {
            is_float($value) => is_finite($value)
                ? Decimals::fromFloat($value)
                : throw new CastingException($value, $this),
            is_numeric($value) => (string) $value,
            default => throw new CastingException($value, $this),
        };
    }

    public function toString(): string
    {
        return 'numeric-string';
    }

    public function normalize(): array
    {
        return ['type' => 'numeric_string'];
    }
}
