<?php

declare(strict_types=1);

namespace Flow\Types\Exception;

use Flow\Types\Type;
use Flow\Types\Value\Preview;

final class InvalidTypeException extends InvalidArgumentException
{
    /** @internal */
    public static function value(mixed $value, Type $expected): self
    {
        return new self(sprintf('Expected %s, but got %s.', $expected->toString(), Preview::of($value)));
    }
}
