<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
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

    /** @return array<string, mixed> */
    public static function describe(Type $type): array
    {
        $type = Types::bare($type);

        return [
            'kind' => ColumnKind::of($type)->value,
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

    /** @return list<array<string, mixed>> */
    public static function fields(Schema $schema): array
    {
        return array_map(static fn(Definition $column): array => [
            ...self::field($column->name(), $column->type()),
            'nullable' => $column->isNullable(),
        ], $schema->all());
    }

    /**
     * @param mixed $physical null, or a value that is not nested
     *
     * @return string|array<string, mixed>
     */
    public static function constant(mixed $physical): string|array
    {
        return match (true) {
            $physical === null => 'null',
            is_bool($physical) => ['boolean' => $physical],
            is_int($physical) => ['integer' => $physical],
            // JSON has no NaN, so a float travels as its bits.
            is_float($physical) => ['float' => unpack('q', pack('d', $physical))[1]],
            default => ['bytes' => base64_encode((string) $physical)],
        };
    }

    /** @return array<string, mixed> */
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
            ...($bare === TimeType::duration() ? ['is_duration' => true] : []),
        ];
    }
}
