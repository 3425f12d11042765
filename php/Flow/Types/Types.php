<?php

declare(strict_types=1);

namespace Flow\Types;

use Countable;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Type\Native\UnionType;

/** A list of types, and the questions that apply to every type. */
final class Types implements Countable
{
    private const NUMBERS_AMONG_TEXT = 'Its numbers became text, since it also holds values of another type. Convert it with cast(), or declare its type.';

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
        return self::withMarks(self::equal($left, $right) ? $left : TypeMerger::merge($left, $right), $left, $right);
    }

    /**
     * The type that the others were merged into. If it is text, it keeps their readers' marks, and gets one for numbers
     * that have become text.
     *
     * @internal
     */
    public static function withMarks(Type $merged, Type ...$sides): Type
    {
        $isZoned = static fn(Type $side): bool => (
            self::bare($side) instanceof DateTimeType
            && self::bare($side) !== DateTimeType::assumedUtc()
        );

        // Beside real instants, times with no offset are in UTC for good.
        if (self::bare($merged) === DateTimeType::assumedUtc() && array_filter($sides, $isZoned) !== []) {
            return self::isNullable($merged) ? self::optional(new DateTimeType()) : new DateTimeType();
        }

        if (!self::bare($merged) instanceof StringType) {
            return $merged;
        }

        [$ambiguity, $misordering] = [null, null];

        foreach (array_map(self::bare(...), $sides) as $side) {
            if ($side instanceof StringType) {
                $ambiguity ??= $side->ambiguity;
                $misordering ??= $side->misordering;
            } elseif ($side instanceof IntegerType || $side instanceof FloatType || $side instanceof DecimalType) {
                $misordering ??= self::NUMBERS_AMONG_TEXT;
            }
        }

        $text = new StringType($ambiguity, $misordering);

        return self::isNullable($merged) ? self::optional($text) : $text;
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
