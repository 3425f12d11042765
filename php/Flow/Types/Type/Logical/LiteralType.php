<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Type\BaseType;
use Flow\Types\Value\Floats;

final class LiteralType extends BaseType
{
    public function __construct(
        public readonly bool|float|int|string $value,
    ) {}

    public function isValid(mixed $value): bool
    {
        return $value === $this->value;
    }

    public function toString(): string
    {
        return Floats::unrounded(fn(): string => var_export($this->value, true));
    }

    public function normalize(): array
    {
        return ['type' => 'literal', 'value' => $this->value];
    }
}
