<?php

declare(strict_types=1);

namespace Flow\Tests\Types;

use Countable;
use DateTimeImmutable;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Exception\InvalidArgumentException;
use Flow\Types\Exception\InvalidTypeException;
use Flow\Types\Type;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Types;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\Types\DSL\get_type;
use function Flow\Types\DSL\type_array;
use function Flow\Types\DSL\type_bare;
use function Flow\Types\DSL\type_binary;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_callable;
use function Flow\Types\DSL\type_class_string;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_enum;
use function Flow\Types\DSL\type_equals;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_from_array;
use function Flow\Types\DSL\type_instance_of;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_intersection;
use function Flow\Types\DSL\type_is_any;
use function Flow\Types\DSL\type_is_nullable;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_literal;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_mixed;
use function Flow\Types\DSL\type_null;
use function Flow\Types\DSL\type_numeric_string;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;
use function Flow\Types\DSL\type_time;
use function Flow\Types\DSL\type_time_zone;
use function Flow\Types\DSL\type_union;
use function Flow\Types\DSL\type_uuid;

final class TypeTest extends FlowTestCase
{
    public static function types(): iterable
    {
        $types = [
            'integer' => type_integer(),
            'float' => type_float(),
            'boolean' => type_boolean(),
            '?string' => type_optional(type_string()),
            'numeric-string' => type_numeric_string(),
            'binary' => type_binary(),
            'decimal(10,2)' => type_decimal(10, 2),
            'date' => type_date(),
            'datetime' => type_datetime(),
            'datetime<Europe/Warsaw>' => type_datetime('Europe/Warsaw'),
            'time' => type_time(),
            'timezone' => type_time_zone(),
            'uuid' => type_uuid(),
            'null' => type_null(),
            'array<mixed>' => type_array(),
            'enum<' . Suit::class . '>' => type_enum(Suit::class),
            'list<?string>' => type_list(type_optional(type_string())),
            'map<string, json>' => type_map(type_string(), type_json()),
            'structure{a: json}' => type_structure(['a' => type_json()]),
            'integer|string' => type_union(type_integer(), type_string()),
            'object<Countable>&callable' => type_intersection(type_instance_of(Countable::class), type_callable()),
            'class-string<Countable>' => type_class_string(Countable::class),
            "'a'" => type_literal('a'),
            'mixed' => type_mixed(),
        ];

        foreach ($types as $text => $type) {
            yield $text => [$type, $text];
        }
    }

    /** @dataProvider types */
    #[DataProvider('types')]
    public function test_a_type_prints_and_survives_normalizing(Type $type, string $text): void
    {
        self::assertSame($text, $type->toString());
        self::assertTrue(type_equals($type, type_from_array($type->normalize())));
    }

    public static function values(): iterable
    {
        yield ['10.5', 'string'];
        yield [[1, null, 2.5], 'list<?float>'];
        yield [[[], [1]], 'list<list<integer>>'];
        yield [[1, 'a'], 'array<mixed>'];
        yield [['a' => 1, 'b' => 2], 'map<string, integer>'];
        yield [[3 => 'a'], 'map<integer, string>'];
        yield [['a' => 1, 'b' => 'x'], 'structure{a: integer, b: string}'];
        yield [new DateTimeImmutable('2024-01-01T00:00:00Z'), 'date'];
        yield [new DateTimeImmutable('2024-01-01T00:00:01Z'), 'datetime'];
        yield [new DateTimeImmutable('2024-01-01 00:00 CET'), 'datetime<+01:00>'];
    }

    /** @dataProvider values */
    #[DataProvider('values')]
    public function test_a_value_gives_its_type(mixed $value, string $expected): void
    {
        self::assertSame($expected, get_type($value)->toString());
    }

    public static function merges(): iterable
    {
        yield [type_integer(), type_float(), 'float'];
        yield [type_date(), type_datetime(), 'datetime'];
        yield [type_null(), type_integer(), '?integer'];
        yield [type_optional(type_boolean()), type_integer(), '?string'];
        yield [type_decimal(5, 0), type_decimal(4, 3), 'decimal(8,3)'];
        yield [type_decimal(4, 2), type_integer(), 'decimal(21,2)'];
        yield [type_decimal(38, 0), type_decimal(4, 3), 'string'];
        yield [type_list(type_integer()), type_list(type_float()), 'list<float>'];
        yield [type_list(type_integer()), type_map(type_string(), type_integer()), 'json'];
        yield [
            type_structure(['a' => type_integer()]),
            type_structure(['a' => type_float(), 'b' => type_date()]),
            'structure{a: float, b: ?date}',
        ];
    }

    /** @dataProvider merges */
    #[DataProvider('merges')]
    public function test_merging_widens_in_either_order(Type $left, Type $right, string $expected): void
    {
        self::assertSame($expected, Types::merge($left, $right)->toString());
        self::assertSame($expected, Types::merge($right, $left)->toString());
    }

    public function test_a_union_with_null_is_nullable(): void
    {
        $type = type_union(type_null(), type_integer());

        self::assertTrue(type_is_nullable($type));
        self::assertTrue(type_equals(type_integer(), type_bare($type)));
        self::assertTrue(type_is_any($type, FloatType::class, IntegerType::class));
    }

    public function test_assert_never_converts(): void
    {
        self::assertSame(1, type_integer()->assert(1));
        self::assertFails(
            InvalidTypeException::class,
            'Expected integer, but got "1"',
            static fn() => type_integer()->assert('1'),
        );
    }

    public function test_impossible_types_are_refused(): void
    {
        self::assertFails(InvalidArgumentException::class, 'IANA', static fn() => type_datetime('CEST'));
        self::assertFails(InvalidArgumentException::class, '(39, 0)', static fn() => type_decimal(39, 0));
        self::assertFails(
            InvalidArgumentException::class,
            'not float',
            static fn() => type_map(type_float(), type_float()),
        );
        self::assertFails(InvalidArgumentException::class, 'not an enum', static fn() => type_enum(self::class));
        self::assertFails(
            InvalidArgumentException::class,
            'Unknown type',
            static fn() => type_from_array(['type' => 'x']),
        );
    }
}
