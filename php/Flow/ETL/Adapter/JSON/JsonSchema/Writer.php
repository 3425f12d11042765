<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\JsonSchema;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\EnumType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Types;

/**
 * Describes a row as the JSON loaders write it with their default formats.
 *
 * @internal
 */
final class Writer
{
    /** Annotations for what JSON Schema has no words for. Validators pass over them. */
    public const TYPE = 'x-flow-type';
    public const METADATA = 'x-flow-metadata';

    /** The metadata that has keywords of its own. */
    public const NOTES = ['title' => true, 'description' => true];

    public const INTEGER_KEYS = '^-?[0-9]+$';

    private const DRAFT = 'https://json-schema.org/draft/2020-12/schema';

    /** @return array<string, mixed> */
    public static function document(Schema $schema): array
    {
        $types = [];
        $annotations = [];

        foreach ($schema->definitions() as $name => $column) {
            $types[$name] = $column->isNullable() ? Types::optional($column->type()) : $column->type();
            $metadata = $column->metadata()->normalize();
            $notes = array_filter(array_intersect_key($metadata, self::NOTES), is_string(...));
            $others = array_diff_key($metadata, $notes);
            $annotations[$name] = $notes + ($others === [] ? [] : [self::METADATA => self::object($others)]);
        }

        return ['$schema' => self::DRAFT, 'type' => 'object', ...self::fields($types, false, $annotations)];
    }

    /** @return array<string, mixed> */
    private static function value(Type $type): array
    {
        $bare = Types::bare($type);
        $null = Types::isNullable($type) ? [null] : [];
        $kinds = [...self::kinds(ColumnKind::of($bare)), ...($null === [] ? [] : ['null'])];

        return [
            'type' => count($kinds) === 1 ? $kinds[0] : $kinds,
            ...($bare instanceof EnumType ? ['enum' => [...$bare->names(), ...$null]] : self::details($bare)),
            ...(self::needsAnnotation($bare) ? [self::TYPE => $bare->normalize()] : []),
        ];
    }

    /** @return list<string> */
    private static function kinds(ColumnKind $kind): array
    {
        return match ($kind) {
            ColumnKind::Null => [],
            ColumnKind::Boolean => ['boolean'],
            ColumnKind::Integer, ColumnKind::Time => ['integer'],
            ColumnKind::Float => ['number'],
            ColumnKind::List => ['array'],
            ColumnKind::Map, ColumnKind::Structure => ['object'],
            ColumnKind::Json => ['object', 'array', 'string', 'number', 'boolean'],
            default => ['string'],
        };
    }

    /** @return array<string, mixed> */
    private static function details(Type $type): array
    {
        return match (true) {
            $type instanceof ListType => ['items' => self::value($type->element())],
            $type instanceof MapType => [
                ...($type->key() instanceof IntegerType ? ['propertyNames' => ['pattern' => self::INTEGER_KEYS]] : []),
                'additionalProperties' => self::value($type->value()),
            ],
            $type instanceof StructureType => self::fields($type->elements(), $type->allowExtra),
            default => match (ColumnKind::of($type)) {
                ColumnKind::Date => ['format' => 'date'],
                ColumnKind::DateTime => ['format' => 'date-time'],
                ColumnKind::Uuid => ['format' => 'uuid'],
                ColumnKind::Binary => ['contentEncoding' => 'base64'],
                ColumnKind::Decimal => ['pattern' => '^-?[0-9]+(\.[0-9]+)?$'],
                default => [],
            },
        };
    }

    /** Whether the keywords alone would be read as another type. */
    private static function needsAnnotation(Type $type): bool
    {
        return match (true) {
            $type instanceof NumericStringType => true,
            $type instanceof DateTimeType => $type->zone()->getName() !== 'UTC',
            $type instanceof StructureType => $type->elements() === [] && $type->allowExtra,
            default => in_array(
                ColumnKind::of($type),
                [ColumnKind::Decimal, ColumnKind::Time, ColumnKind::Zone, ColumnKind::Enum, ColumnKind::Markup],
                true,
            ),
        };
    }

    /**
     * @param array<array-key, Type> $types
     * @param array<array-key, array<array-key, mixed>> $annotations by field
     *
     * @return array<string, mixed>
     */
    private static function fields(array $types, bool $allowsExtra, array $annotations = []): array
    {
        $properties = [];
        $required = [];

        foreach ($types as $name => $type) {
            $properties[$name] = self::value($type) + ($annotations[$name] ?? []);

            if (!Types::isNullable($type)) {
                $required[] = (string) $name;
            }
        }

        return [
            'properties' => self::object($properties),
            ...($required === [] ? [] : ['required' => $required]),
            'additionalProperties' => $allowsExtra,
        ];
    }

    /**
     * json_encode() would write an empty array, or one with the keys 0, 1 and so on, as a JSON array.
     *
     * @param array<array-key, mixed> $members
     *
     * @return array<array-key, mixed>|object
     */
    private static function object(array $members): array|object
    {
        return array_is_list($members) ? (object) $members : $members;
    }
}
