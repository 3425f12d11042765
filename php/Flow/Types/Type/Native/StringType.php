<?php

declare(strict_types=1);

namespace Flow\Types\Type\Native;

use DateInterval;
use DateTimeInterface;
use DateTimeZone;
use Dom\Node;
use DOMNode;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type\BaseType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Value\Floats;
use Flow\Types\Value\Markup;
use Flow\Types\Value\Temporal;
use Stringable;
use UnitEnum;
use WeakMap;

/**
 * @property-read ?string $ambiguity
 * @property-read ?string $misordering
 */
final class StringType extends BaseType
{
    /** @var ?WeakMap<self, array<string, ?string>> kept beside the objects, where `==` does not see them */
    private static ?WeakMap $marks = null;

    /**
     * @internal
     *
     * @param ?string $ambiguity set by a reader that could not tell which numbers or dates the text spells: why, and
     *     what settles it. The type still equals any other string, but the planner will not convert it.
     * @param ?string $misordering set by a reader that kept numbers as text, where text order would differ from theirs:
     *     why they are text, and the way out. The planner will not order such a column.
     */
    public function __construct(?string $ambiguity = null, ?string $misordering = null)
    {
        if ($ambiguity !== null || $misordering !== null) {
            self::$marks ??= new WeakMap();
            self::$marks[$this] = ['ambiguity' => $ambiguity, 'misordering' => $misordering];
        }
    }

    /** @internal */
    public function __get(string $mark): ?string
    {
        return self::$marks[$this][$mark] ?? null;
    }

    /** @return array<string, ?string> */
    public function __serialize(): array
    {
        return self::$marks[$this] ?? [];
    }

    /** @param array<string, ?string> $data */
    public function __unserialize(array $data): void
    {
        $this->__construct($data['ambiguity'] ?? null, $data['misordering'] ?? null);
    }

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
            $value instanceof DOMNode, $value instanceof Node => Markup::text($value),
            $value instanceof Stringable => $value->__toString(),
            default => throw new CastingException($value, $this),
        };
    }

    public function toString(): string
    {
        return 'string';
    }
}
