<?php

declare(strict_types=1);

namespace Flow\Types\DSL;

use DateTimeZone;
use DOMElement;
use Flow\Types\Type;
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
use Flow\Types\Type\Logical\StructureElement;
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
use Flow\Types\TypeDetector;
use Flow\Types\TypeFactory;
use Flow\Types\Types;
use Flow\Types\Value\Markup;

/** A 64-bit integer. */
function type_integer(): IntegerType
{
    return new IntegerType();
}

/** A 64-bit float, NaN and the infinities included. */
function type_float(): FloatType
{
    return new FloatType();
}

/** True or false. */
function type_boolean(): BooleanType
{
    return new BooleanType();
}

/** Text, kept as bytes. */
function type_string(): StringType
{
    return new StringType();
}

/** A string that PHP takes for a number. */
function type_numeric_string(): NumericStringType
{
    return new NumericStringType();
}

/** Bytes that formats do not treat as text. */
function type_binary(): BinaryType
{
    return new BinaryType();
}

/** A calendar day, which PHP sees as midnight UTC. */
function type_date(): DateType
{
    return new DateType();
}

/** A time of day or a duration, which PHP sees as a `DateInterval`. */
function type_time(): TimeType
{
    return new TimeType();
}

/** UTC, an IANA zone or an offset, which PHP sees as a `DateTimeZone`. */
function type_time_zone(): TimeZoneType
{
    return new TimeZoneType();
}

/** A UUID, which PHP sees as a `Uuid`. */
function type_uuid(): UuidType
{
    return new UuidType();
}

/** An XML document, which PHP sees as a `DOMDocument`. */
function type_xml(): XMLType
{
    return new XMLType();
}

/** An XML element, which PHP sees as a `DOMElement`. */
function type_xml_element(): XMLElementType
{
    return new XMLElementType();
}

/** An HTML document, which PHP sees as a `Dom\HTMLDocument`. */
function type_html(): HTMLType
{
    return new HTMLType();
}

/** An HTML element, which PHP sees as a `Dom\HTMLElement`. */
function type_html_element(): HTMLElementType
{
    return new HTMLElementType();
}

/** The markup of an XML element. White space between its tags is dropped, unless it is to be preserved. */
function dom_element_to_string(
    DOMElement $element,
    bool $format_output = false,
    bool $preserver_white_space = false,
): string {
    return Markup::formatted($element, $format_output, $preserver_white_space);
}

/** A JSON document, which PHP sees as a `Json`. */
function type_json(): JsonType
{
    return new JsonType();
}

/** Any PHP array, which a column stores as json. */
function type_array(): ArrayType
{
    return new ArrayType();
}

/** Only null. */
function type_null(): NullType
{
    return new NullType();
}

/** An exact number of up to 38 digits, `$scale` of them after the point, which PHP sees as a numeric string. */
function type_decimal(int $precision, int $scale): DecimalType
{
    return new DecimalType($precision, $scale);
}

/** An instant, to the microsecond, shown in the zone. */
function type_datetime(DateTimeZone|string $zone = 'UTC'): DateTimeType
{
    return new DateTimeType($zone);
}

/** A case of this enum. */
function type_enum(string $class): EnumType
{
    return new EnumType($class);
}

/** A list whose elements have one type. */
function type_list(Type $element): ListType
{
    return new ListType($element);
}

/** An array with integer or string keys, whose values have one type. */
function type_map(Type $key_type, Type $value_type): MapType
{
    return new MapType($key_type, $value_type);
}

/**
 * Named fields in a fixed order, each with its own type.
 *
 * @param array<array-key, Type|StructureElement> $elements
 */
function type_structure(array $elements = [], bool $allow_extra = false): StructureType
{
    return new StructureType($elements, $allow_extra);
}

/** A field for `type_structure()`, which may be null or absent if it is optional. */
function structure_element(string $name, Type $type, bool $optional = false): StructureElement
{
    return new StructureElement($name, $type, $optional);
}

/** The type, or null. */
function type_optional(Type $type): OptionalType
{
    return new OptionalType($type);
}

/** Any of the types, though a column takes only one type and null. */
function type_union(Type $first, Type $second, Type ...$types): UnionType
{
    return new UnionType($first, $second, ...$types);
}

/** Checks that a value is of all the types. */
function type_intersection(Type $first, Type $second, Type ...$types): IntersectionType
{
    return new IntersectionType($first, $second, ...$types);
}

/** Checks for an object of this class or interface. */
function type_instance_of(string $class): InstanceOfType
{
    return new InstanceOfType($class);
}

/** Checks for the name of a class or interface, and with `$class` of that one or a descendant. */
function type_class_string(?string $class = null): ClassStringType
{
    return new ClassStringType($class);
}

/** Checks for exactly this value. */
function type_literal(bool|float|int|string $value): LiteralType
{
    return new LiteralType($value);
}

/** Checks for any object. */
function type_object(): Type
{
    return Check::Object;
}

/** Checks for an integer, a float, a string or a boolean. */
function type_scalar(): Type
{
    return Check::Scalar;
}

/** Checks for an open resource. */
function type_resource(): Type
{
    return Check::Resource;
}

/** Checks for something that PHP can call. */
function type_callable(): Type
{
    return Check::Callable;
}

/** Accepts any value. */
function type_mixed(): Type
{
    return Check::Mixed;
}

/** Checks for an integer above 0. */
function type_positive_integer(): Type
{
    return Check::PositiveInteger;
}

/** Checks for a string of at least one byte. */
function type_non_empty_string(): Type
{
    return Check::NonEmptyString;
}

/** Checks for `[]`. */
function type_empty_array(): Type
{
    return Check::EmptyArray;
}

/** The type of a PHP value, by what it is and never by what its text looks like. */
function get_type(mixed $value): Type
{
    return TypeDetector::detect($value);
}

/** A list of types. */
function types(Type ...$types): Types
{
    return new Types(...$types);
}

/** The type without null. */
function type_bare(Type $type): Type
{
    return Types::bare($type);
}

/** Whether null is a value of the type. */
function type_is_nullable(Type $type): bool
{
    return Types::isNullable($type);
}

/** Whether two types are the same, with all their parameters. */
function type_equals(Type $left, Type $right): bool
{
    return Types::equal($left, $right);
}

/** Whether the type is of that class, or a nullable form of one that is. */
function type_is(Type $type, string $typeClass): bool
{
    return is_a($type::class, $typeClass, true) || is_a(Types::bare($type)::class, $typeClass, true);
}

/** Whether `type_is()` holds for one of the classes. */
function type_is_any(Type $type, string $typeClass, string ...$typeClasses): bool
{
    return array_filter([$typeClass, ...$typeClasses], static fn(string $class): bool => type_is($type, $class)) !== [];
}

/**
 * The type whose `normalize()` gave this data.
 *
 * @param array<string, mixed> $data
 */
function type_from_array(array $data): Type
{
    return TypeFactory::fromArray($data);
}
