<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Type;
use Flow\Types\Type\BaseType;
use Flow\Types\Types;

final class OptionalType extends BaseType
{
    private readonly Type $base;

    public function __construct(Type $base)
    {
        $this->base = Types::bare($base);
        $this->nest([$this->base], isLevel: false);
    }

    public function base(): Type
    {
        return $this->base;
    }

    public function isValid(mixed $value): bool
    {
        return $value === null || $this->base->isValid($value);
    }

    public function cast(mixed $value): mixed
    {
        return $value === null ? null : $this->base->cast($value);
    }

    public function toString(): string
    {
        return '?' . $this->base->toString();
    }

    public function normalize(): array
    {
        return ['type' => 'optional', 'base' => $this->base->normalize()];
    }
}
