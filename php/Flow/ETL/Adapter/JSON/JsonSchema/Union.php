<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\JsonSchema;

use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/**
 * One type for JSON values of several. Unlike `Types::merge()` it falls back to json, which keeps 1 apart from "1".
 *
 * @internal
 */
final class Union
{
    /** @param array<array-key, ?Type> $types null stands for no value at all, in the result too */
    public static function of(array $types): ?Type
    {
        $union = null;

        foreach (array_filter($types) as $type) {
            $union = $union === null ? $type : self::pair($union, $type);
        }

        return $union;
    }

    private static function pair(Type $left, Type $right): Type
    {
        $union = self::bare(Types::bare($left), Types::bare($right));

        return Types::isNullable($left) || Types::isNullable($right) ? Types::optional($union) : $union;
    }

    private static function bare(Type $left, Type $right): Type
    {
        $both = static fn(string ...$classes): bool => array_diff([$left::class, $right::class], $classes) === [];

        return match (true) {
            $left instanceof NullType => $right,
            $right instanceof NullType, Types::equal($left, $right) => $left,
            $both(IntegerType::class, FloatType::class) => new FloatType(),
            $both(StringType::class, DateType::class, DateTimeType::class, UuidType::class) => new StringType(),
            $left instanceof ListType && $right instanceof ListType => new ListType(self::pair(
                $left->element(),
                $right->element(),
            )),
            $left instanceof MapType && $right instanceof MapType => new MapType(
                Types::merge($left->key(), $right->key()),
                self::pair($left->value(), $right->value()),
            ),
            $left instanceof StructureType && $right instanceof StructureType => self::structures($left, $right),
            default => new JsonType(),
        };
    }

    private static function structures(StructureType $left, StructureType $right): StructureType
    {
        $fields = [];

        foreach (array_keys($left->elements() + $right->elements()) as $name) {
            $fields[$name] = self::pair(
                $left->elements()[$name] ?? new NullType(),
                $right->elements()[$name] ?? new NullType(),
            );
        }

        return new StructureType($fields, $left->allowExtra || $right->allowExtra);
    }
}
