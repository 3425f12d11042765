<?php

declare(strict_types=1);

namespace Flow\Types\Type;

use Flow\Types\Exception\CastingException;
use Flow\Types\Exception\InvalidTypeException;
use Flow\Types\Nesting;
use Flow\Types\Type;

/**
 * What types have in common. One with parameters overrides `normalize()`.
 *
 * @internal
 */
abstract class BaseType implements Type
{
    /** How many levels of lists, maps and structures this type has. */
    protected int $depth = 0;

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

    /** @param array<array-key, Type> $inner the types that this one holds */
    final protected function nest(array $inner, bool $isLevel = true): void
    {
        $deepest = 0;

        foreach ($inner as $type) {
            $deepest = $type instanceof self ? max($deepest, $type->depth) : $deepest;
        }

        $this->depth = Nesting::checkType($deepest + (int) $isLevel);
    }
}
