<?php

declare(strict_types=1);

namespace Flow\Types\Type\Native;

use Flow\Types\Type\BaseType;

final class NullType extends BaseType
{
    public function isValid(mixed $value): bool
    {
        return $value === null;
    }

    public function toString(): string
    {
        return 'null';
    }
}
