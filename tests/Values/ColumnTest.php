<?php

declare(strict_types=1);

namespace Flow\Tests\Values;

use DateInterval;
use DateTimeImmutable;
use DateTimeZone;
use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\TypeAssertionException;
use Flow\ETL\Values\Column\PhpColumn;
use Flow\ETL\Values\Text\CellText;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Types\Suit;
use Flow\Types\Type;
use Flow\Types\Value\Json;
use Flow\Types\Value\Uuid;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\int_schema;
use function Flow\Types\DSL\type_binary;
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
use function Flow\Types\DSL\type_null;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;
use function Flow\Types\DSL\type_time;
use function Flow\Types\DSL\type_time_zone;
use function Flow\Types\DSL\type_uuid;

final class ColumnTest extends FlowTestCase
{
    public static function values(): iterable
    {
        $uuid = '0f8fad5b-d9cb-469f-a165-70867728950e';
        $day = new DateTimeImmutable('1969-12-31 UTC');

        yield [type_integer(), PHP_INT_MIN, PHP_INT_MIN, (string) PHP_INT_MIN];
        yield [type_float(), 1.0, 1.0, '1.0'];
        yield [type_float(), 1e25, 1e25, '1.0e+25'];
        yield [type_float(), -INF, -INF, '-INF'];
        yield [type_boolean(), false, false, 'false'];
        yield [type_string(), "\xff", "\xff", "\xff"];
        yield [type_binary(), "\0", "\0", "\0"];
        yield [type_decimal(5, 2), '-1.50', '-1.50', '-1.50'];
        yield [type_date(), $day, -1, '1969-12-31'];
        yield [
            type_datetime('+02:00'),
            new DateTimeImmutable('1970-01-01 01:59:59.75+02:00'),
            -250_000,
            '1970-01-01T01:59:59.750000+02:00',
        ];
        yield [type_time(), new DateInterval('PT25H'), 90_000_000_000, '90000000000'];
        yield [type_time_zone(), new DateTimeZone('Asia/Tokyo'), 'Asia/Tokyo', 'Asia/Tokyo'];
        yield [type_uuid(), new Uuid($uuid), hex2bin(str_replace('-', '', $uuid)), $uuid];
        yield [type_json(), new Json('{"a": {}}'), '{"a": {}}', '{"a": {}}'];
        yield [type_enum(Suit::class), Suit::Hearts, 'Hearts', 'Hearts'];
        yield [type_list(type_optional(type_date())), [$day, null], [-1, null], '["1969-12-31",null]'];
        yield [type_map(type_integer(), type_float()), [1.0], [1.0], '{"0":1.0}'];
        yield [type_map(type_string(), type_float()), [], [], '{}'];
        yield [
            type_structure(['d' => type_date(), 'j' => type_json()]),
            ['d' => $day, 'j' => new Json('{}')],
            [-1, '{}'],
            '{"d":"1969-12-31","j":{}}',
        ];
        yield [type_null(), null, null, null];
    }

    /** @dataProvider values */
    #[DataProvider('values')]
    public function test_a_value_is_stored_read_and_printed(
        Type $type,
        mixed $value,
        mixed $physical,
        ?string $text,
    ): void {
        $column = self::backend()
            ->builder(definition_from_type('a', $type, true))
            ->append(null)
            ->appendMany([$value])
            ->finish();

        self::assertSame([null, $physical], $column->physicals());
        self::assertEquals([null, $value], $column->values());
        self::assertEquals($value, $column->value(1));
        self::assertSame([null, $text], CellText::column($type, $column->physicals()));
    }

    public function test_cutting_and_joining(): void
    {
        $column = self::backend()->builder(int_schema('a', true))->appendMany([1, null, '3'])->finish();

        self::assertSame(1, $column->nullCount());
        self::assertTrue($column->isNull(1));
        self::assertSame([null, 3], $column->slice(1, 2)->values());
        self::assertSame([3, null, 3], $column->take([2, 1, 2])->values());
        self::assertSame([1, null, 3, 4], $column->concat(new PhpColumn(type_integer(), [4]))->values());
        self::assertFails(InvalidArgumentException::class, 'Row 3', static fn() => $column->take([3]));
        self::assertFails(InvalidArgumentException::class, 'offset 2', static fn() => $column->slice(2, 2));
    }

    public function test_a_column_is_not_taken_for_another_type(): void
    {
        $column = self::backend()->builder(int_schema('a'))->append(1)->finish();
        $moments = self::backend()->builder(datetime_schema('a'))->append('2024-01-01')->finish();

        self::assertFails(
            TypeAssertionException::class,
            ['integer cannot be used as date', 'Cast it first'],
            static fn() => $column->withType(type_date()),
        );
        self::assertFails(
            TypeAssertionException::class,
            'datetime cannot be used as integer',
            static fn() => $column->concat($moments),
        );
    }

    public static function buffers(): iterable
    {
        yield 'no rows' => [type_string(), [], ['', pack('V', 0), '']];
        yield 'integers' => [type_integer(), [1, -2], ['', pack('P2', 1, -2)]];
        yield 'strings' => [type_string(), ['ab', null, 'c'], ["\x05", pack('V4', 0, 2, 2, 3), 'abc']];
        yield 'booleans' => [type_boolean(), [false, true, null], ["\x03", "\x02"]];
        yield 'dates' => [type_date(), ['1969-12-31'], ['', "\xff\xff\xff\xff"]];
        yield 'decimals' => [type_decimal(5, 2), ['-1.50'], ['', pack('P2', -150, -1)]];
        yield 'nulls' => [type_null(), [null], []];
        yield 'lists' => [
            type_list(type_optional(type_float())),
            [[1.5, null], null],
            ["\x01", pack('V3', 0, 2, 2), "\x01", pack('e2', 1.5, 0)],
        ];
        yield 'maps' => [
            type_map(type_string(), type_integer()),
            [['7' => 1]],
            ['', pack('V2', 0, 1), '', '', pack('V2', 0, 1), '7', '', pack('P', 1)],
        ];
        yield 'structures' => [
            type_structure(['a' => type_integer()]),
            [null, ['a' => 3]],
            ["\x02", "\x02", pack('P2', 0, 3)],
        ];
    }

    /** @dataProvider buffers */
    #[DataProvider('buffers')]
    public function test_a_column_encodes_to_arrow_buffers(Type $type, array $values, array $buffers): void
    {
        $column = self::backend()
            ->builder(definition_from_type('a', $type, true))
            ->appendMany([null, ...$values])
            ->finish();

        // A slice of a native column shares its parent's buffers, of which nothing may show.
        self::assertSame(
            array_map(bin2hex(...), $buffers),
            array_map(bin2hex(...), $column->slice(1, count($values))->encode()),
        );
    }

    public function test_another_zone_keeps_the_instant(): void
    {
        $column = self::backend()->builder(datetime_schema('a'))->append('2024-10-27 01:30:00.5')->finish();

        self::assertSame(
            '02:30:00.500+01:00',
            $column->withType(type_datetime('Europe/Warsaw'))->value(0)->format('H:i:s.vP'),
        );
    }

    public function test_a_builder_counts_rows_across_calls(): void
    {
        $builder = self::backend()->builder(int_schema('a'))->appendMany([1, 2]);

        self::assertFails(
            ColumnMismatchException::class,
            ['"a", row 3', '"x"'],
            static fn() => $builder->appendMany([3, 'x']),
        );
        self::assertFails(ColumnMismatchException::class, ['row 2', 'nullable'], static fn() => $builder->append(null));
    }
}
