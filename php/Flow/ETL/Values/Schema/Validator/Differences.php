<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema\Validator;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Types;

/**
 * How a schema departs from the expected one. Order and metadata do not count.
 *
 * @internal
 */
final class Differences
{
    public static function between(Schema $expected, Schema $given): ValidationContext
    {
        $misfits = [];

        foreach ($given->all() as $column) {
            $wanted = $expected->findDefinition($column->name());

            if ($wanted !== null && !self::fits($column, $wanted)) {
                $misfits[] = new MismatchedDefinition($wanted, $column);
            }
        }

        return new ValidationContext(
            $expected->gracefulRemove(...$given->names())->all(),
            $misfits,
            $given->gracefulRemove(...$expected->names())->all(),
        );
    }

    private static function fits(Definition $given, Definition $expected): bool
    {
        return ($expected->isNullable() || !$given->isNullable()) && self::holds($expected->type(), $given->type());
    }

    /** At any depth, an optional type also holds its base, and null. */
    private static function holds(Type $expected, Type $given): bool
    {
        if (Types::isNullable($given) && !Types::isNullable($expected) && !$given instanceof NullType) {
            return false;
        }

        [$outer, $inner] = [Types::bare($expected), Types::bare($given)];

        return match (true) {
            $inner instanceof NullType => true,
            $outer instanceof ListType && $inner instanceof ListType => self::holds(
                $outer->element(),
                $inner->element(),
            ),
            $outer instanceof MapType && $inner instanceof MapType => Types::equal($outer->key(), $inner->key())
                && self::holds($outer->value(), $inner->value()),
            $outer instanceof StructureType && $inner instanceof StructureType => array_keys(
                $outer->elements(),
            ) === array_keys($inner->elements())
                && !in_array(false, array_map(self::holds(...), $outer->elements(), $inner->elements()), true),
            default => Types::equal($outer, $inner),
        };
    }
}
