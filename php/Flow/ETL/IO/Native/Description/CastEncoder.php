<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * Picks the kernels of a cast.
 *
 * @internal
 */
final class CastEncoder
{
    /** For each target, the kinds that a kernel casts to it. */
    private const FLAT = [
        'integer' => ['float', 'boolean', 'string', 'date', 'datetime', 'time', 'decimal'],
        'float' => ['integer', 'boolean', 'string', 'decimal'],
        'boolean' => ['integer', 'float', 'string'],
        'decimal' => ['integer', 'float', 'decimal', 'string'],
        'string' => [
            'binary',
            'json',
            'zone',
            'enum',
            'markup',
            'uuid',
            'boolean',
            'integer',
            'float',
            'decimal',
            'date',
            'datetime',
            'time',
        ],
        'binary' => ['string'],
        'date' => ['string', 'datetime'],
        'datetime' => ['string', 'date', 'integer'],
        'time' => ['string', 'datetime'],
        'uuid' => ['string'],
    ];

    /**
     * @param !Shape::Expr $operand
     * @param bool $invalidAsNull whether text that does not convert may give null
     *
     * @return !Shape::Expr
     *
     * @throws NoKernel
     */
    public static function encode(Type $from, Type $to, array $operand, bool $invalidAsNull = false): array
    {
        [$from, $to] = [Types::bare($from), Types::bare($to)];
        [$source, $target] = [ColumnKind::of($from), ColumnKind::of($to)];
        $isFlat = in_array($source->value, self::FLAT[$target->value] ?? [], true) && !$to instanceof NumericStringType;

        return (
            match (true) {
                Types::equal($from, $to),
                $source === ColumnKind::DateTime && $target === ColumnKind::DateTime,
                    => $operand,
                $isFlat, $source === ColumnKind::Null => [
                    'cast' => [
                        'value' => $operand,
                        'conversion' => [
                            'from' => NativeType::describe($from),
                            'to' => NativeType::describe($to),
                            'zone' => Zones::of($source === ColumnKind::DateTime ? $from : $to),
                            'invalid_as_null' => $invalidAsNull,
                        ],
                    ],
                ],
                $source === ColumnKind::Integer && $target === ColumnKind::Date => self::encode(
                    new DateTimeType(),
                    $to,
                    self::encode($from, new DateTimeType(), $operand),
                ),
                $source->isNested() && $target->isNested() => self::nested($from, $to, $operand),
                default => JsonEncoder::cast($from, $to, $operand),
            } ?? throw new NoKernel("the cast from {$from->toString()} to {$to->toString()} has no native kernel")
        );
    }

    /**
     * @param list<array-key> $keys for each field of the result, the one that it comes from; a missing one is null
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr
     */
    public static function project(StructureType $from, array $keys, StructureType $to, array $operand): array
    {
        [$types, $positions, $fields] = [$from->elements(), array_flip(array_keys($from->elements())), []];

        foreach (array_values($to->elements()) as $place => $type) {
            $key = $keys[$place];
            $field = isset($types[$key])
                ? self::item($types[$key], $type, $positions[$key])
                : LiteralEncoder::encode($type, null);
            $fields[] = [$field, Types::isNullable($type)];
        }

        return ['project' => [$fields, $operand]];
    }

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null
     */
    private static function nested(Type $from, Type $to, array $operand): ?array
    {
        if ($from instanceof StructureType && $to instanceof StructureType) {
            return self::project($from, array_keys($to->elements()), $to, $operand);
        }

        $isAlike =
            $from instanceof ListType && $to instanceof ListType
            || $from instanceof MapType && $to instanceof MapType && Types::equal($from->key(), $to->key());

        if (!$isAlike) {
            return null;
        }

        $item = self::item(Containers::item($from), Containers::item($to), 0);

        return ['each' => [Types::isNullable(Containers::item($to)) ? $item : ['not_null' => $item], $operand]];
    }

    /**
     * @return !Shape::Expr the cast of a container's item, which stands in that column
     *
     * @throws NoKernel
     */
    private static function item(Type $from, Type $to, int $column): array
    {
        // In a container, PHP casts values rather than physicals, and those follow other rules for zones and documents.
        $isSpecial = static fn(Type $type): bool => in_array(
            ColumnKind::of($type),
            [ColumnKind::Date, ColumnKind::Json],
            true,
        );

        return (
            $isSpecial($from) && !Types::equal(Types::bare($from), Types::bare($to))
                ? throw new NoKernel("the cast of a nested {$from->toString()} has no native kernel")
                : self::encode($from, $to, ['column' => $column])
        );
    }
}
