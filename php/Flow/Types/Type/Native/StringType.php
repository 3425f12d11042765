<?php

declare(strict_types=1);

namespace Flow\Types\Type\Native;

use DateInterval;
use DateTimeInterface;
use DateTimeZone;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type\BaseType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Value\Floats;
use Flow\Types\Value\Temporal;
use Stringable;
use UnitEnum;

final class StringType extends BaseType
{
    /**
     * @internal
     *
     * @param ?string $ambiguity set by a reader that could not tell which numbers or dates the text spells: why, and
     *     what settles it. The type still equals any other string, but the planner will not convert it.
     * @param ?string $misordering set by a reader that kept numbers as text, where text order would differ from theirs:
     *     why they are text, and the way out. The planner will not order such a column.
     */
    public function __construct(
        public readonly ?string $ambiguity = null,
        public readonly ?string $misordering = null,
    ) {}

    public function isValid(mixed $value): bool
    {
        return is_string($value);
    }

    public function cast(mixed $value): string
    {
        return match (true) {
            is_string($value) => $value,
            is_bool($value) => $value ? 'true' : 'false',
            is_int($value) => (string) $value,
            is_float($value) => Floats::text($value),
            is_array($value) => (new JsonType())
                ->cast($value)
                ->toString(),
            $value instanceof DateTimeInterface => Temporal::text($value),
            $value instanceof DateInterval => Temporal::clock(Temporal::intervalMicros($value)),
            $value instanceof DateTimeZone => $value->getName(),
            $value instanceof UnitEnum => $value->name,
            $value instanceof Stringable => $value->__toString(),
            default => throw new CastingException($value, $this),
        };
    }

    public function toString(): string
    {
        return 'string';
    }
}
