<?php

declare(strict_types=1);

namespace Flow\Types\Type;

use Flow\Types\Exception\CastingException;
use Flow\Types\Exception\InvalidTypeException;
use Flow\Types\Type;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/**
 * The types that have no parameters and only check values: no column can hold them.
 *
 * @internal
 */
enum Check: string implements Type
{
    case Mixed = 'mixed';
    case Scalar = 'scalar';
    case Object = 'object';
    case Resource = 'resource';
    case Callable = 'callable';
    case PositiveInteger = 'positive-int';
    case NonEmptyString = 'non-empty-string';
    case EmptyArray = 'array{}';

    public function isValid(mixed $value): bool
    {
        return match ($this) {
            self::Mixed => true,
            self::Scalar => is_scalar($value),
            self::Object => is_object($value),
            self::Resource => is_resource($value),
            self::Callable => is_callable($value),
            self::PositiveInteger => is_int($value) && $value > 0,
            self::NonEmptyString => is_string($value) && $value !== '',
            self::EmptyArray => $value === [],
        };
    }

    public function assert(mixed $value): mixed
    {
        return $this->isValid($value) ? $value : throw InvalidTypeException::value($value, $this);
    }

    public function cast(mixed $value): mixed
    {
        /** @var mixed $converted */
        $converted = match ($this) {
            self::PositiveInteger => (new IntegerType())->cast($value),
            self::NonEmptyString => (new StringType())->cast($value),
            default => $value,
        };

        return $this->isValid($converted) ? $converted : throw new CastingException($value, $this);
    }

    public function toString(): string
    {
        return $this->value;
    }

    public function normalize(): array
    {
        return ['type' => $this->value];
    }
}
