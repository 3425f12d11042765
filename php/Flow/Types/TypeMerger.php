<?php

declare(strict_types=1);

namespace Flow\Types;

use Flow\Types\Type\Check;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\ArrayType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;

/**
 * Widens two types to one. What has nothing else in common meets in json (containers) or string.
 *
 * @internal
 */
final class TypeMerger
{
    private const INTEGER_DIGITS = 19;

    public static function merge(Type $left, Type $right): Type
    {
        return self::common($left, $right) ?? self::keepingNull(new StringType(), $left, $right);
    }

    /** As `merge()`, but null where only text could hold both. */
    public static function common(Type $left, Type $right): ?Type
    {
        $first = Types::bare($left);
        $second = Types::bare($right);
        $merged = Types::equal($first, $second) ? $first : self::widen($first, $second) ?? self::widen($second, $first);

        if ($merged === null && self::isContainer($first) && self::isContainer($second)) {
            $merged = new JsonType();
        }

        return $merged === null ? null : self::keepingNull($merged, $left, $right);
    }

    private static function keepingNull(Type $merged, Type $left, Type $right): Type
    {
        $merged = Marks::onto($merged, $left, $right);

        return Types::isNullable($left) || Types::isNullable($right) ? Types::optional($merged) : $merged;
    }

    /** Each rule is written for one order of its two types. */
    private static function widen(Type $left, Type $right): ?Type
    {
        return match (true) {
            $left instanceof NullType,
            $left instanceof IntegerType && $right instanceof FloatType,
            $left instanceof DateType && $right instanceof DateTimeType,
            $left instanceof StringType && $right instanceof BinaryType,
                => $right,
            $left instanceof DateTimeType && $right instanceof DateTimeType => new DateTimeType(),
            $left instanceof DecimalType && $right instanceof DecimalType => self::decimals($left, $right),
            $left instanceof IntegerType && $right instanceof DecimalType => self::decimals(
                new DecimalType(self::INTEGER_DIGITS, 0),
                $right,
            ),
            default => self::widenContainers($left, $right),
        };
    }

    private static function widenContainers(Type $left, Type $right): ?Type
    {
        if ($left === Check::EmptyArray && self::isContainer($right)) {
            return $right instanceof StructureType ? self::structures($right, new StructureType([])) : $right;
        }

        return match (true) {
            $left instanceof ListType && $right instanceof ListType => new ListType(self::merge(
                $left->element(),
                $right->element(),
            )),
            $left instanceof MapType && $right instanceof MapType => new MapType(
                self::merge($left->key(), $right->key()),
                self::merge($left->value(), $right->value()),
            ),
            $left instanceof StructureType && $right instanceof StructureType => self::structures($left, $right),
            default => null,
        };
    }

    private static function decimals(DecimalType $left, DecimalType $right): ?DecimalType
    {
        $scale = max($left->scale, $right->scale);
        $precision = $scale + max($left->precision - $left->scale, $right->precision - $right->scale);

        return $precision > DecimalType::MAX_PRECISION ? null : new DecimalType($precision, $scale);
    }

    private static function structures(StructureType $left, StructureType $right): StructureType
    {
        $absent = new NullType();
        $fields = [];

        foreach (array_keys($left->elements() + $right->elements()) as $name) {
            $fields[$name] = self::merge($left->elements()[$name] ?? $absent, $right->elements()[$name] ?? $absent);
        }

        return new StructureType($fields, $left->allowExtra || $right->allowExtra);
    }

    private static function isContainer(Type $type): bool
    {
        return $type === Check::EmptyArray
        || in_array(
            $type::class,
            [ListType::class, MapType::class, StructureType::class, JsonType::class, ArrayType::class],
            true,
        );
    }
}
