<?php

declare(strict_types=1);

namespace Flow\Types\DSL;

use DateTimeZone;
use Flow\Types\Type;
use Flow\Types\Type\Check;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\ClassStringType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\InstanceOfType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\LiteralType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureElement;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\TimeZoneType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\ArrayType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\EnumType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\IntersectionType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Type\Native\UnionType;
use Flow\Types\TypeDetector;
use Flow\Types\TypeFactory;
use Flow\Types\Types;

function type_integer(): IntegerType
{
    return new IntegerType();
}

function type_float(): FloatType
{
    return new FloatType();
}

function type_boolean(): BooleanType
{
    return new BooleanType();
}

function type_string(): StringType
{
    return new StringType();
}

function type_numeric_string(): NumericStringType
{
    return new NumericStringType();
}

function type_binary(): BinaryType
{
    return new BinaryType();
}

function type_date(): DateType
{
    return new DateType();
}

function type_time(): TimeType
{
    return new TimeType();
}

function type_time_zone(): TimeZoneType
{
    return new TimeZoneType();
}

function type_uuid(): UuidType
{
    return new UuidType();
}

function type_json(): JsonType
{
    return new JsonType();
}

function type_array(): ArrayType
{
    return new ArrayType();
}

function type_null(): NullType
{
    return new NullType();
}

function type_decimal(int $precision, int $scale): DecimalType
{
    return new DecimalType($precision, $scale);
}

function type_datetime(DateTimeZone|string $zone = 'UTC'): DateTimeType
{
    return new DateTimeType($zone);
}

function type_enum(string $class): EnumType
{
    return new EnumType($class);
}

function type_list(Type $element): ListType
{
    return new ListType($element);
}

function type_map(Type $key_type, Type $value_type): MapType
{
    return new MapType($key_type, $value_type);
}

/** @param array<array-key, Type|StructureElement> $elements */
function type_structure(array $elements = [], bool $allow_extra = false): StructureType
{
    return new StructureType($elements, $allow_extra);
}

function structure_element(string $name, Type $type, bool $optional = false): StructureElement
{
    return new StructureElement($name, $type, $optional);
}

function type_optional(Type $type): OptionalType
{
    return new OptionalType($type);
}

function type_union(Type $first, Type $second, Type ...$types): UnionType
{
    return new UnionType($first, $second, ...$types);
}

function type_intersection(Type $first, Type $second, Type ...$types): IntersectionType
{
    return new IntersectionType($first, $second, ...$types);
}

function type_instance_of(string $class): InstanceOfType
{
    return new InstanceOfType($class);
}

function type_class_string(?string $class = null): ClassStringType
{
    return new ClassStringType($class);
}

function type_literal(bool|float|int|string $value): LiteralType
{
    return new LiteralType($value);
}

function type_object(): Type
{
    return Check::Object;
}

function type_scalar(): Type
{
    return Check::Scalar;
}

function type_resource(): Type
{
    return Check::Resource;
}

function type_callable(): Type
{
    return Check::Callable;
}

function type_mixed(): Type
{
    return Check::Mixed;
}

function type_positive_integer(): Type
{
    return Check::PositiveInteger;
}

function type_non_empty_string(): Type
{
    return Check::NonEmptyString;
}

function type_empty_array(): Type
{
    return Check::EmptyArray;
}

function get_type(mixed $value): Type
{
    return TypeDetector::detect($value);
}

function types(Type ...$types): Types
{
    return new Types(...$types);
}

function type_bare(Type $type): Type
{
    return Types::bare($type);
}

function type_is_nullable(Type $type): bool
{
    return Types::isNullable($type);
}

function type_equals(Type $left, Type $right): bool
{
    return Types::equal($left, $right);
}

/** Also true when the type is a nullable one of that class. */
function type_is(Type $type, string $typeClass): bool
{
    return is_a($type::class, $typeClass, true) || is_a(Types::bare($type)::class, $typeClass, true);
}

function type_is_any(Type $type, string $typeClass, string ...$typeClasses): bool
{
    return array_filter([$typeClass, ...$typeClasses], static fn(string $class): bool => type_is($type, $class)) !== [];
}

/** @param array<string, mixed> $data */
function type_from_array(array $data): Type
{
    return TypeFactory::fromArray($data);
}
