<?php

declare(strict_types=1);

namespace Flow\Types;

use Flow\Types\Exception\InvalidArgumentException;
use Flow\Types\Exception\InvalidTypeException;
use Flow\Types\Type\Check;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\ClassStringType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\HTMLElementType;
use Flow\Types\Type\Logical\HTMLType;
use Flow\Types\Type\Logical\InstanceOfType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\LiteralType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\TimeZoneType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Logical\XMLElementType;
use Flow\Types\Type\Logical\XMLType;
use Flow\Types\Type\Native\ArrayType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\EnumType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\IntersectionType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Type\Native\UnionType;
use Flow\Types\Value\Preview;

/**
 * The inverse of `Type::normalize()`.
 *
 * @internal
 */
final class TypeFactory
{
    public static function fromArray(mixed $data): Type
    {
        if (!is_array($data) || !is_string($data['type'] ?? null)) {
            throw new InvalidArgumentException(sprintf(
                'A type is an array with the key "type", but got %s.',
                Preview::of($data),
            ));
        }

        $name = self::text($data['type']);

        return match ($name) {
            'integer' => new IntegerType(),
            'float' => new FloatType(),
            'boolean' => new BooleanType(),
            'string' => new StringType(),
            'numeric_string' => new NumericStringType(),
            'binary' => new BinaryType(),
            'null' => new NullType(),
            'array' => new ArrayType(),
            'date' => new DateType(),
            'time' => new TimeType(),
            'timezone' => new TimeZoneType(),
            'uuid' => new UuidType(),
            'xml' => new XMLType(),
            'xml_element' => new XMLElementType(),
            'html' => new HTMLType(),
            'html_element' => new HTMLElementType(),
            'json' => new JsonType(),
            default => self::withParameters(
                $name,
                $data
                + ['zone' => 'UTC']
                + array_fill_keys([
                    'precision',
                    'scale',
                    'class',
                    'base',
                    'element',
                    'key',
                    'value',
                    'elements',
                    'allow_extra',
                    'types',
                ], null),
            ),
        };
    }

    /** @param array<array-key, mixed> $data */
    private static function withParameters(string $name, array $data): Type
    {
        return match ($name) {
            'datetime' => new DateTimeType(self::text($data['zone'])),
            'decimal' => new DecimalType(self::integer($data['precision']), self::integer($data['scale'])),
            'enum' => new EnumType(self::text($data['class'])),
            'optional' => new OptionalType(self::fromArray($data['base'])),
            'list' => new ListType(self::fromArray($data['element'])),
            'map' => new MapType(self::fromArray($data['key']), self::fromArray($data['value'])),
            'structure' => new StructureType(self::types($data['elements']), $data['allow_extra'] === true),
            'union' => new UnionType(...array_values(self::types($data['types']))),
            'intersection' => new IntersectionType(...array_values(self::types($data['types']))),
            'instance_of' => new InstanceOfType(self::text($data['class'])),
            'class_string' => new ClassStringType($data['class'] === null ? null : self::text($data['class'])),
            'literal' => new LiteralType(self::scalar($data['value'])),
            default => Check::tryFrom($name) ?? throw new InvalidArgumentException(sprintf(
                'Unknown type "%s".',
                $name,
            )),
        };
    }

    /** @return array<array-key, Type> */
    private static function types(mixed $value): array
    {
        return (
            is_array($value)
                ? array_map(self::fromArray(...), $value)
                : throw InvalidTypeException::value($value, new ArrayType())
        );
    }

    private static function text(mixed $value): string
    {
        return is_string($value) ? $value : throw InvalidTypeException::value($value, new StringType());
    }

    private static function integer(mixed $value): int
    {
        return is_int($value) ? $value : throw InvalidTypeException::value($value, new IntegerType());
    }

    private static function scalar(mixed $value): bool|float|int|string
    {
        return is_scalar($value) ? $value : throw InvalidTypeException::value($value, Check::Scalar);
    }
}
