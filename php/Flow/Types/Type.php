<?php

declare(strict_types=1);

namespace Flow\Types;

use Flow\Types\Exception\CastingException;
use Flow\Types\Exception\InvalidTypeException;

/** A set of PHP values, and the rules for converting other values into it. */
interface Type
{
    public function isValid(mixed $value): bool;

    /**
     * Returns the value unchanged if it is valid.
     *
     * @throws InvalidTypeException
     */
    public function assert(mixed $value): mixed;

    /** @throws CastingException */
    public function cast(mixed $value): mixed;

    public function toString(): string;

    /**
     * Plain data from which `type_from_array()` rebuilds the type.
     *
     * @return array<string, mixed>
     */
    public function normalize(): array;
}
