<?php

declare(strict_types=1);

namespace Flow\Types\Type\Native;

use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\BaseType;
use Flow\Types\Value\Json;
use stdClass;

/** Any PHP array. A column stores it as json. */
final class ArrayType extends BaseType
{
    public function isValid(mixed $value): bool
    {
        return is_array($value);
    }

    /** @return array<array-key, mixed> */
    public function cast(mixed $value): array
    {
        return self::read($value, $this);
    }

    public function toString(): string
    {
        return 'array<mixed>';
    }

    public function normalize(): array
    {
        return ['type' => 'array'];
    }

    /**
     * The first step of every cast to a container: an array, or the JSON of one.
     *
     * @internal
     *
     * @return array<array-key, mixed>
     */
    public static function read(mixed $value, Type $target): array
    {
        if (is_array($value)) {
            return $value;
        }

        /** @var mixed $decoded */
        $decoded = match (true) {
            $value instanceof Json => $value->decode(),
            $value instanceof stdClass => get_object_vars($value),
            is_string($value) => json_decode($value, true, flags: JSON_BIGINT_AS_STRING),
            default => null,
        };

        return is_array($decoded) ? $decoded : throw new CastingException($value, $target);
    }
}
