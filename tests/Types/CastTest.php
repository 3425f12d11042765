<?php

declare(strict_types=1);

namespace Flow\Tests\Types;

use DateInterval;
use DateTimeImmutable;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Value\Json;
use PHPUnit\Framework\Attributes\DataProvider;
use stdClass;

use function Flow\Types\DSL\structure_element;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_enum;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_numeric_string;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_positive_integer;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;
use function Flow\Types\DSL\type_time;
use function Flow\Types\DSL\type_time_zone;
use function Flow\Types\DSL\type_union;
use function Flow\Types\DSL\type_uuid;

final class CastTest extends FlowTestCase
{
    public static function casts(): iterable
    {
        yield [type_integer(), '42', 42];
        yield [type_integer(), '-1.9', -1];
        yield [type_integer(), '-0.5', 0];
        yield [type_integer(), '1e3', 1000];
        yield [type_integer(), '9007199254740993.7', 9_007_199_254_740_993];
        yield [type_integer(), '-9223372036854775808', PHP_INT_MIN];
        yield [type_integer(), 2.9, 2];
        yield [type_integer(), true, 1];
        yield [type_integer(), new DateTimeImmutable('1970-01-02 UTC'), 86_400];
        yield [type_integer(), new DateInterval('PT1M'), 60];
        yield [type_float(), '1.5', 1.5];
        yield [type_float(), '-INF', -INF];
        yield [type_float(), new DateTimeImmutable('1970-01-01 00:00:01.5 UTC'), 1.5];
        yield [type_boolean(), 'YES', true];
        yield [type_boolean(), 'off', false];
        yield [type_boolean(), -0.5, true];
        yield [type_string(), false, 'false'];
        yield [type_string(), NAN, 'NAN'];
        yield [type_string(), ['a' => 1.0], '{"a":1.0}'];
        yield [type_string(), new DateTimeImmutable('2024-01-02 03:04:05+02:00'), '2024-01-02T03:04:05+02:00'];
        yield [type_string(), new DateInterval('P1DT2H3S'), '26:00:03'];
        yield [type_string(), [3 => [new Json('12345678901234567890.10')]], '{"3":[12345678901234567890.10]}'];
        yield [type_numeric_string(), 0.25, '0.25'];
        yield [type_decimal(5, 2), '1.005', '1.01'];
        yield [type_decimal(5, 2), 1.005, '1.01'];
        yield [type_decimal(5, 2), '-0.001', '0.00'];
        yield [type_decimal(2, 2), '.5', '0.50'];
        yield [type_enum(Suit::class), 'h', Suit::Hearts];
        yield [type_enum(Suit::class), 'Spades', Suit::Spades];
        yield [type_list(type_integer()), '["1", 2]', [1, 2]];
        yield [type_map(type_string(), type_float()), ['a' => 1], ['a' => 1.0]];
        yield [
            type_structure(['a' => type_integer(), structure_element('b', type_string(), true)]),
            ['a' => '1'],
            ['a' => 1, 'b' => null],
        ];
        yield [type_optional(type_integer()), null, null];
        yield [type_union(type_integer(), type_boolean()), 'on', true];
        yield [type_positive_integer(), '3', 3];
    }

    /** @dataProvider casts */
    #[DataProvider('casts')]
    public function test_casting_gives_a_valid_value(Type $type, mixed $value, mixed $expected): void
    {
        self::assertSame($expected, $type->cast($value));
        self::assertTrue($type->isValid($expected));
    }

    public static function moments(): iterable
    {
        yield [type_datetime(), '2024-03-01 10:00:00.25+02:00', '2024-03-01 08:00:00.250000 UTC'];
        yield [type_datetime('Europe/Warsaw'), '2024-03-01 10:00', '2024-03-01 10:00:00.000000 Europe/Warsaw'];
        yield [type_datetime(), 'Fri, 1 Mar 2024 10:00:00 +0000', '2024-03-01 10:00:00.000000 UTC'];
        yield [type_datetime(), -1.5, '1969-12-31 23:59:58.500000 UTC'];
        yield [type_date(), '2024-03-01T00:30:00+05:00', '2024-03-01 00:00:00.000000 UTC'];
        yield [type_date(), '20240301', '2024-03-01 00:00:00.000000 UTC'];
        yield [type_date(), -1, '1969-12-31 00:00:00.000000 UTC'];
    }

    /** @dataProvider moments */
    #[DataProvider('moments')]
    public function test_casting_to_a_point_in_time(Type $type, mixed $value, string $expected): void
    {
        self::assertSame($expected, $type->cast($value)->format('Y-m-d H:i:s.u e'));
    }

    public function test_a_time_keeps_every_microsecond(): void
    {
        foreach (['00:00:00.000001', '10:00:00.000249', '-30:59:59.999999', '01:02:03'] as $text) {
            self::assertSame($text, type_string()->cast(type_time()->cast($text)));
        }

        self::assertSame(0.0, type_time()->cast('01:02:03')->f);
    }

    public static function refusals(): iterable
    {
        yield [type_integer(), null];
        yield [type_integer(), ''];
        yield [type_integer(), '12abc'];
        yield [type_integer(), '9223372036854775808'];
        yield [type_integer(), '1e999999999'];
        yield [type_integer(), 9.3e18];
        yield [type_integer(), NAN];
        yield [type_float(), '1,5'];
        yield [type_boolean(), 'maybe'];
        yield [type_boolean(), INF];
        yield [type_string(), new stdClass()];
        yield [type_decimal(3, 2), '9.999'];
        yield [type_decimal(3, 2), INF];
        yield [type_datetime(), 'now'];
        yield [type_datetime(), ''];
        yield [type_datetime(), '10:30'];
        yield [type_datetime(), '2024-03'];
        yield [type_datetime(), 'March 2024'];
        yield [type_datetime(), PHP_INT_MAX];
        yield [type_date(), '2023-02-29'];
        yield [type_time(), '10:61'];
        yield [type_time(), new DateInterval('P1M')];
        yield [type_time_zone(), 'CEST'];
        yield [type_uuid(), 'not a uuid'];
        yield [type_json(), '{'];
        yield [type_json(), ["\xff"]];
        yield [type_enum(Suit::class), 'Clubs'];
        yield [type_list(type_integer()), ['a' => 1]];
        yield [type_list(type_integer()), [null]];
        yield [type_map(type_integer(), type_integer()), ['a' => 1]];
        yield [type_structure(['a' => type_integer()]), []];
        yield [type_positive_integer(), 0];
    }

    /** @dataProvider refusals */
    #[DataProvider('refusals')]
    public function test_a_value_that_would_be_misread_is_refused(Type $type, mixed $value): void
    {
        self::assertFails(CastingException::class, 'Cannot cast', static fn() => $type->cast($value));
    }

    public function test_an_error_shows_long_or_binary_text_safely(): void
    {
        $error = self::assertFails(
            CastingException::class,
            ['"\377\n', '..." to integer'],
            static fn() => type_integer()->cast("\xff\n" . str_repeat('x', 999)),
        );

        self::assertLessThan(200, strlen($error->getMessage()));
    }
}
