<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Exception\CastingException;
use Flow\Types\Exception\InvalidArgumentException;
use Flow\Types\Type\BaseType;
use Flow\Types\Value\Json;
use JsonSerializable;
use stdClass;

final class JsonType extends BaseType
{
    public function isValid(mixed $value): bool
    {
        return $value instanceof Json;
    }

    public function cast(mixed $value): Json
    {
        try {
            return match (true) {
                $value instanceof Json => $value,
                is_string($value) => new Json($value),
                is_array($value), $value instanceof stdClass, $value instanceof JsonSerializable => Json::encode(
                    $value,
                ),
                default => throw new CastingException($value, $this),
            };
        } catch (InvalidArgumentException $cause) {
            throw new CastingException($value, $this, lcfirst(rtrim($cause->getMessage(), '.')));
        }
    }

    public function toString(): string
    {
        return 'json';
    }
}
