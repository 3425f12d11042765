<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Exception\CastingException;
use Flow\Types\Type\BaseType;
use Stringable;

/** Bytes that formats must not treat as text. */
final class BinaryType extends BaseType
{
    public function isValid(mixed $value): bool
    {
        return is_string($value);
    }

    public function cast(mixed $value): string
    {
        return is_string($value) || $value instanceof Stringable
            ? (string) $value
            : throw new CastingException($value, $this);
    }

    public function toString(): string
    {
        return 'binary';
    }
}
