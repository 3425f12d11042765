<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureElement;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\Floats;

/**
 * A schema as plain data, with what readers noted on its types. `Schema::normalize()` leaves that out.
 *
 * @internal
 */
final class MarkedSchema
{
    /** JSON holds only UTF-8, but a column's name may be any bytes. So each byte is taken as one Latin-1 character. */
    public static function toJson(Schema $schema): string
    {
        $json = Floats::unrounded(static fn(): string|false => json_encode(
            self::recoded(self::normalize($schema), 'ISO-8859-1', 'UTF-8'),
            JSON_PRESERVE_ZERO_FRACTION,
        ));

        return $json === false
            ? throw new RuntimeException('Cannot store the schema as JSON: ' . json_last_error_msg() . '.')
            : $json;
    }

    public static function fromJson(string $json): Schema
    {
        /** @var mixed $columns */
        $columns = json_decode($json, true, flags: JSON_THROW_ON_ERROR);

        return is_array($columns)
            ? self::fromArray(self::recoded($columns, 'UTF-8', 'ISO-8859-1'))
            : throw new RuntimeException('it has no schema');
    }

    /**
     * @param array<array-key, mixed> $data
     * @return array<array-key, mixed> with every string in it converted, keys too
     */
    private static function recoded(array $data, string $from, string $to): array
    {
        /** @var array<array-key, string> $data it takes nested arrays and other scalars as well */
        return (array) mb_convert_encoding($data, $to, $from);
    }

    /** @return list<array<string, mixed>> */
    private static function normalize(Schema $schema): array
    {
        return array_map(
            static fn(Definition $column): array => $column->normalize()
            + array_filter(['marks' => self::marks($column->type())]),
            $schema->all(),
        );
    }

    /** @param array<array-key, mixed> $columns */
    private static function fromArray(array $columns): Schema
    {
        return new Schema(...array_map(
            static fn(Definition $column, mixed $data): Definition => new Definition(
                $column->name(),
                self::marked($column->type(), self::part($data, 'marks')),
                $column->isNullable(),
                $column->metadata(),
            ),
            Schema::fromArray($columns)->all(),
            array_values($columns),
        ));
    }

    /** @return array<array-key, mixed> those of a structure by field */
    private static function marks(Type $type): array
    {
        return array_filter(match (true) {
            $type instanceof OptionalType => self::marks($type->base()),
            $type instanceof ListType => self::marks($type->element()),
            $type instanceof MapType => self::marks($type->value()),
            $type instanceof StructureType => array_map(self::marks(...), $type->elements()),
            $type instanceof StringType => ['ambiguity' => $type->ambiguity, 'misordering' => $type->misordering],
            default => [
                'assumed_utc' => $type === DateTimeType::assumedUtc(),
                'partly_assumed_utc' => $type === DateTimeType::partlyAssumedUtc(),
                'instants' => $type === DateType::ofInstants(),
                'duration' => $type === TimeType::duration(),
            ],
        });
    }

    /** @param array<array-key, mixed> $marks */
    private static function marked(Type $type, array $marks): Type
    {
        $text = array_filter($marks, is_string(...));

        return match (true) {
            $marks === [] => $type,
            $type instanceof OptionalType => new OptionalType(self::marked($type->base(), $marks)),
            $type instanceof ListType => new ListType(self::marked($type->element(), $marks)),
            $type instanceof MapType => new MapType($type->key(), self::marked($type->value(), $marks), $type->members),
            $type instanceof StructureType => new StructureType(
                array_map(
                    static fn(
                        int|string $name,
                        Type $field,
                    ): StructureElement => new StructureElement((string) $name, self::marked($field, self::part(
                        $marks,
                        (string) $name,
                    ))),
                    array_keys($type->elements()),
                    $type->elements(),
                ),
                $type->allowExtra,
            ),
            $type instanceof StringType => new StringType($text['ambiguity'] ?? null, $text['misordering'] ?? null),
            array_key_exists('assumed_utc', $marks) => DateTimeType::assumedUtc(),
            array_key_exists('partly_assumed_utc', $marks) => DateTimeType::partlyAssumedUtc(),
            array_key_exists('instants', $marks) => DateType::ofInstants(),
            array_key_exists('duration', $marks) => TimeType::duration(),
            default => $type,
        };
    }

    /** @return array<array-key, mixed> */
    private static function part(mixed $data, string $key): array
    {
        return is_array($data) && is_array($data[$key] ?? null) ? $data[$key] : [];
    }
}
