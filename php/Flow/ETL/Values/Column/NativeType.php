<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Types;

/**
 * Types and constants as the native engine reads them.
 *
 * @internal
 */
final class NativeType
{
    /** For json_encode() and json_decode(): each level of a type takes several of JSON. */
    public const JSON_DEPTH = 1 << 16;

    /** @return !Shape::Type */
    public static function describe(Type $type): array
    {
        $type = Types::bare($type);
        $kind = ColumnKind::of($type)->value;

        return [
            // To the engine, both are text that only PHP can check.
            'kind' => $kind === 'markup' ? 'enum' : $kind,
            ...match (true) {
                $type instanceof DecimalType => ['precision' => $type->precision, 'scale' => $type->scale],
                $type instanceof ListType => ['element' => self::field('', $type->element())],
                $type instanceof MapType => [
                    'key' => self::field('', $type->key()),
                    'value' => self::field('', $type->value()),
                ],
                $type instanceof StructureType => [
                    'fields' => array_map(self::field(...), array_keys($type->elements()), $type->elements()),
                ],
                default => [],
            },
        ];
    }

    /** @return list<!Shape::Field> */
    public static function fields(Schema $schema): array
    {
        return array_map(static fn(Definition $column): array => [
            ...self::field($column->name(), $column->type()),
            'nullable' => $column->isNullable(),
        ], $schema->all());
    }

    /** @return list<!Shape::Type> */
    public static function types(Schema $schema): array
    {
        return array_map(static fn(Definition $column): array => self::describe($column->type()), $schema->all());
    }

    /**
     * @param mixed $physical null, or a value that is not nested
     *
     * @return !Shape::Constant
     */
    public static function constant(mixed $physical): string|array
    {
        return match (true) {
            $physical === null => 'null',
            is_bool($physical) => ['boolean' => $physical],
            is_int($physical) => ['integer' => $physical],
            is_float($physical) => ['float' => self::bits($physical)],
            default => ['bytes' => base64_encode((string) $physical)],
        };
    }

    /**
     * @param list<mixed> $physicals of one type that is not nested, and none of them null
     *
     * @return !Shape::Members
     */
    public static function constants(array $physicals): array
    {
        return match (get_debug_type($physicals[0] ?? '')) {
            'bool' => ['booleans' => array_map(boolval(...), $physicals)],
            'int' => ['integers' => array_map(intval(...), $physicals)],
            'float' => ['floats' => array_map(self::bits(...), $physicals)],
            default => ['bytes' => array_map(static fn(mixed $text): string => base64_encode(
                (string) $text,
            ), $physicals)],
        };
    }

    /** JSON has no NaN. */
    private static function bits(mixed $float): int
    {
        return (int) unpack('q', pack('d', $float))[1];
    }

    /** @return !Shape::Field */
    private static function field(string|int $name, Type $type): array
    {
        $bare = Types::bare($type);
        $zone = $bare instanceof DateTimeType ? $bare->zone()->getName() : 'UTC';

        // JSON needs UTF-8. Only Parquet looks at the names, and it refuses others first.
        return [
            'name' => mb_scrub((string) $name, 'UTF-8'),
            'type' => self::describe($type),
            'nullable' => Types::isNullable($type),
            ...($zone === 'UTC' ? [] : ['zone' => $zone]),
            ...($bare instanceof TimeType && $bare === TimeType::duration() ? ['is_duration' => true] : []),
        ];
    }
}
