<?php

declare(strict_types=1);

namespace Flow\Types\Type;

use Flow\Types\Exception\CastingException;
use Flow\Types\Exception\InvalidTypeException;
use Flow\Types\Type;

/**
 * What types have in common. One with parameters overrides `normalize()`.
 *
 * @internal
 */
abstract class BaseType implements Type
{
    public function assert(mixed $value): mixed
    {
        return $this->isValid($value) ? $value : throw InvalidTypeException::value($value, $this);
    }

    public function cast(mixed $value): mixed
    {
        return $this->isValid($value) ? $value : throw new CastingException($value, $this);
    }

    public function normalize(): array
    {
        return ['type' => $this->toString()];
    }
}
