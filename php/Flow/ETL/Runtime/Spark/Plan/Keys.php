<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Flow\ETL\Runtime\Spark\Sql\OrderKey;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * The columns by which a step groups, matches or orders rows, if Spark compares them as we do.
 *
 * @internal
 */
final class Keys
{
    /**
     * @param list<int> $positions
     * @return list<string>
     *
     * @throws Unsendable
     */
    public static function of(Relation $relation, Schema $schema, array $positions): array
    {
        foreach ($positions as $position) {
            $column = $schema->all()[$position];

            if (!self::isComparable($column->type())) {
                throw new Unsendable("Spark compares {$column->type()->toString()} differently");
            }
        }

        return array_map(static fn(int $position): string => $relation->columns[$position], $positions);
    }

    /**
     * @param list<SortColumn> $columns
     * @return list<OrderKey>
     *
     * @throws Unsendable
     */
    public static function order(Relation $relation, Schema $schema, array $columns): array
    {
        self::of($relation, $schema, self::positions($schema, $columns));
        $scope = $relation->scope($schema);

        return array_map(static fn(SortColumn $column): OrderKey => OrderKey::of($column, $scope), $columns);
    }

    /**
     * @param list<SortColumn> $columns
     * @return list<int>
     */
    public static function positions(Schema $schema, array $columns): array
    {
        return array_map(static fn(SortColumn $column): int => $schema->indexOf($column->column), $columns);
    }

    /** Whether equal values can be told apart, as 0.0 and -0.0 can. A group shows the first, and Spark always 0.0. */
    public static function hasTwins(Type $type): bool
    {
        return (
            ColumnKind::of($type) === ColumnKind::Float
            || array_filter(self::parts($type), self::hasTwins(...)) !== []
        );
    }

    private static function isComparable(Type $type): bool
    {
        return match (ColumnKind::of($type)) {
            ColumnKind::List, ColumnKind::Structure => array_filter(
                self::parts($type),
                self::isComparable(...),
            ) === self::parts($type),
            ColumnKind::Map, ColumnKind::Json, ColumnKind::Markup, ColumnKind::Enum, ColumnKind::Zone => false,
            default => true,
        };
    }

    /** @return array<array-key, Type> */
    private static function parts(Type $type): array
    {
        $type = Types::bare($type);

        return match (true) {
            $type instanceof ListType => [$type->element()],
            $type instanceof StructureType => $type->elements(),
            default => [],
        };
    }
}
