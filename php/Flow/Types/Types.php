<?php

declare(strict_types=1);

namespace Flow\Types;

use Countable;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Type\Native\UnionType;

/** A list of types, and the questions that apply to every type. */
final class Types implements Countable
{
    /** @var list<Type> */
    private readonly array $types;

    public function __construct(Type ...$types)
    {
        $this->types = array_values($types);
    }

    /**
     * The type without null.
     *
     * @internal
     */
    public static function bare(Type $type): Type
    {
        if ($type instanceof OptionalType) {
            return $type->base();
        }

        if (!$type instanceof UnionType) {
            return $type;
        }

        $members = array_values(array_filter(
            $type->types()->all(),
            static fn(Type $member): bool => !$member instanceof NullType,
        ));

        return count($members) > 1 ? new UnionType(...$members) : $members[0] ?? new NullType();
    }

    /**
     * The type with null.
     *
     * @internal
     */
    public static function optional(Type $type): Type
    {
        return $type instanceof NullType || $type instanceof OptionalType ? $type : new OptionalType($type);
    }

    /** @internal */
    public static function isNullable(Type $type): bool
    {
        return $type->isValid(null);
    }

    /** @internal */
    public static function equal(Type $left, Type $right): bool
    {
        return $left === $right || $left->normalize() === $right->normalize();
    }

    /**
     * The narrowest type that holds the values of both.
     *
     * @internal
     */
    public static function merge(Type $left, Type $right): Type
    {
        return $left === $right
            ? $left
            : Marks::onto(self::equal($left, $right) ? $left : TypeMerger::merge($left, $right), $left, $right);
    }

    /**
     * Why text of this type must not be ordered, if it must not.
     *
     * @internal
     */
    public static function misordering(Type $type): ?string
    {
        $bare = self::bare($type);

        return $bare instanceof StringType ? $bare->misordering : null;
    }

    /** @return list<Type> */
    public function all(): array
    {
        return $this->types;
    }

    public function first(): ?Type
    {
        return $this->types[0] ?? null;
    }

    public function count(): int
    {
        return count($this->types);
    }

    public function has(Type $type): bool
    {
        return array_filter($this->types, static fn(Type $member): bool => self::equal($member, $type)) !== [];
    }

    public function deduplicate(): self
    {
        $unique = [];

        foreach ($this->types as $type) {
            $unique[serialize($type->normalize())] ??= $type;
        }

        return new self(...array_values($unique));
    }
}
