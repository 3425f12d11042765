<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use DateInterval;
use DateTimeImmutable;
use DateTimeZone;
use Flow\ETL\Values\SortOrder;
use Flow\Types\Type;
use Flow\Types\Types;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\enum_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\null_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\time_zone_schema;
use function Flow\Types\DSL\structure_element;
use function Flow\Types\DSL\type_binary;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;
use function Flow\Types\DSL\type_time;
use function Flow\Types\DSL\type_uuid;

final class RoundTripTest extends ParquetTestCase
{
    public static function columns(): iterable
    {
        $at = static fn(string ...$times): array => array_map(
            static fn($time) => new DateTimeImmutable("{$time} UTC"),
            $times,
        );
        $digits = static fn(int $precision, int $scale): array => [
            type_decimal($precision, $scale),
            [
                $most = rtrim(str_repeat('9', $precision - $scale) . '.' . str_repeat('9', $scale), '.'),
                "-{$most}",
                0,
                -1,
            ],
        ];

        yield 'integer' => [type_integer(), [0, -1, PHP_INT_MAX, PHP_INT_MIN]];
        yield 'float' => [type_float(), [0.1, -0.0, 0.0, NAN, INF, -INF, PHP_FLOAT_MAX, 5.0e-324]];
        yield 'boolean' => [type_boolean(), [true, false]];
        yield 'string' => [
            type_string(),
            ['', "nul\0", 'żółć 🐘', 'twelve bytes', 'thirteen byte', str_repeat('x', 200_000)],
        ];
        yield 'binary' => [type_binary(), ['', "\xff\xfe", implode('', array_map(chr(...), range(0, 255)))]];
        yield 'date' => [type_date(), $at('0001-01-01', '1969-12-31', '1970-01-01', '9999-12-31')];
        yield 'datetime' => [
            type_datetime(),
            $at('0001-01-01 00:00:00.000001', '1969-12-31 23:59:59.999999', '9999-12-31 23:59:59.999999'),
        ];
        yield 'time' => [type_time(), [new DateInterval('PT0S'), type_time()->cast('23:59:59.999999')]];
        yield 'uuid' => [type_uuid(), ['00000000-0000-4000-8000-000000000000', 'ffffffff-ffff-4fff-bfff-ffffffffffff']];
        yield 'json' => [type_json(), ['[]', '{"a": [1, "ż", null]}']];

        // Each side of the widths at which the physical type changes.
        foreach ([[1, 0], [9, 2], [10, 2], [18, 17], [19, 0], [38, 0], [38, 37]] as [$precision, $scale]) {
            yield "decimal({$precision},{$scale})" => $digits($precision, $scale);
        }

        yield 'decimal without whole digits' => [type_decimal(3, 3), ['0.999', '-0.001']];
        yield 'integer keys' => [type_map(type_integer(), type_string()), [[], [PHP_INT_MIN => 'a', 0 => 'b']]];
        yield 'keys of digits' => [type_map(type_string(), type_integer()), [['7' => 1, '07' => 2, '' => 3]]];
    }

    /** @dataProvider columns */
    #[DataProvider('columns')]
    public function test_type_comes_back_alone_and_nested(Type $type, array $values): void
    {
        $optional = type_optional($type);
        $sparse = [null, ...$values, null, null, $values[0]];
        $record = type_structure(['required' => $type, 'many' => type_optional(type_list($optional))]);
        $records = array_map(static fn($value) => ['required' => $value, 'many' => [null, $value]], $values);
        $records = [
            null,
            ...$records,
            ['required' => $values[0], 'many' => null],
            ['required' => $values[0], 'many' => []],
        ];
        $shapes = [
            [$type, $values],
            [$optional, $sparse],
            [$optional, [null, null]],
            [type_list($type), [[], $values, [], $values]],
            [
                type_optional(type_list(type_optional(type_list($optional)))),
                [null, [], [null], [[]], [[null], $sparse]],
            ],
            [type_optional(type_map(type_string(), $optional)), [null, [], ['a' => null, 'b' => $values[0]]]],
            [type_optional($record), $records],
            [type_map(type_integer(), type_list(type_optional($record))), [[5 => $records, 3 => []], []]],
        ];

        foreach ($shapes as $number => [$shape, $column]) {
            $schema = schema(definition_from_type('value', Types::bare($shape), Types::isNullable($shape)));
            $rows = array_map(static fn($value) => ['value' => $value], $column);
            $expected = self::plain(self::rows(from_array($rows, $schema)));

            foreach ([
                [],
                ['WRITER_VERSION' => 2, 'DICTIONARY_ENABLED' => false, 'PAGE_MAXIMUM_ROWS_COUNT' => 2],
            ] as $variant => $options) {
                $path = $this->parquet("{$number}-{$variant}", $rows, $schema, $options);

                self::assertSame($schema->toString(), self::read($path)->schema()->toString());
                self::assertSame($expected, self::plain(self::rows($path)), $shape->toString());
                self::assertSame(
                    array_slice($expected, 1),
                    self::plain(self::read($path)->offset(1)->fetch()->toArray()),
                );
            }
        }
    }

    public function test_types_that_parquet_lacks_come_back_as_text_unless_declared(): void
    {
        $schema = schema(
            enum_schema('enum', SortOrder::class),
            time_zone_schema('zone'),
            null_schema('nothing'),
            datetime_schema('local', zone: 'Asia/Tokyo'),
        );
        $rows = [[
            'enum' => SortOrder::DESC,
            'zone' => new DateTimeZone('Europe/Warsaw'),
            'nothing' => null,
            'local' => new DateTimeImmutable('2024-01-01 09:00 Asia/Tokyo'),
        ]];
        $path = $this->parquet('data', $rows, $schema);

        self::assertSame(
            [[
                'enum' => 'DESC',
                'zone' => 'Europe/Warsaw',
                'nothing' => null,
                'local' => '2024-01-01 09:00:00.000000 Asia/Tokyo',
            ]],
            self::plain(self::rows($path)),
        );
        self::assertSame(self::plain($rows), self::plain(self::rows(from_parquet($path)->withSchema($schema))));
    }

    public function test_optional_field_of_a_structure_comes_back_as_null(): void
    {
        $type = type_structure(['a' => type_integer(), 'b' => structure_element('b', type_string(), optional: true)]);
        $path = $this->column('data', $type, [['a' => 1], ['a' => 2, 'b' => 'x']]);

        self::assertSame([['a' => 1, 'b' => null], ['a' => 2, 'b' => 'x']], array_column(self::rows($path), 'value'));
    }

    public function test_awkward_names_are_kept(): void
    {
        $rows = [['2024' => 1, 'a.b' => 2, 'A.B' => 3, 'ż ó' => 4, 'a' => ['b' => 5, '7' => 'x']]];
        $path = $this->parquet("\xff name", $rows);

        self::assertSame($rows, self::rows($path));
        self::assertSame(
            $rows,
            self::read($path)
                ->filter(ref('a.b')->equals(2)->and(ref('2024')->equals(1)))
                ->fetch()
                ->toArray(),
        );
        self::assertSame([['2024' => 1]], self::rows(from_parquet($path, ['2024'])));
    }
}
