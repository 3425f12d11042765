<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Exception\CastingException;
use Flow\Types\Type\BaseType;
use Flow\Types\Value\Uuid;
use Stringable;

final class UuidType extends BaseType
{
    public function isValid(mixed $value): bool
    {
        return $value instanceof Uuid;
    }

    public function cast(mixed $value): Uuid
    {
        if ($value instanceof Uuid) {
            return $value;
        }

        $text = is_string($value) || $value instanceof Stringable ? (string) $value : '';

        return Uuid::isValid($text) ? new Uuid($text) : throw new CastingException($value, $this);
    }

    public function toString(): string
    {
        return 'uuid';
    }
}
