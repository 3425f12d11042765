<?php

declare(strict_types=1);

namespace Flow\Tests\JSON;

use Flow\Tests\Support\EveryType;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_binary;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

final class TypesTest extends JsonTestCase
{
    public static function inferred(): iterable
    {
        yield [['1', 'null'], 'integer', [1, null]];
        yield [['1', '2.5', '1e2'], 'float', [1.0, 2.5, 100.0]];
        yield [['0.10000000000000001', '1.50000000000000000000'], 'float', [0.1, 1.5]];
        yield [['true'], 'boolean', [true]];
        yield [['"10.5"', '"2024-01-01"'], 'string', ['10.5', '2024-01-01']];
        yield [['null'], 'string', [null]];
        yield [['1.50', '"a"', 'true', '[1]'], 'string', ['1.50', 'a', 'true', '[1]']];
        yield [['9223372036854775807'], 'integer', [PHP_INT_MAX]];
        yield [['9223372036854775808', '1'], 'string', ['9223372036854775808', '1']];
        yield [['9007199254740993', '0.5'], 'decimal(38,1)', ['9007199254740993.0', '0.5']];
        yield [['51.507350900000006', '-0.127758299999999991'], 'float', [51.507_350_900_000_006, -0.127_758_3]];
        yield [
            ['12345678901234567.89', '0.125', '2e3'],
            'decimal(38,3)',
            ['12345678901234567.890', '0.125', '2000.000'],
        ];
        yield [
            ['[3.000000000000000001, 4]'],
            'list<?decimal(38,18)>',
            [['3.000000000000000001', '4.000000000000000000']],
        ];
        yield [
            ['0.123456789012345678901', '1e999', '1e-999'],
            'string',
            ['0.123456789012345678901', '1e999', '1e-999'],
        ];
        yield [['[1]', '[]', '[2.5,null]'], 'list<?float>', [[1.0], [], [2.5, null]]];
        yield [['[18446744073709551616]'], 'list<?string>', [['18446744073709551616']]];
        yield [['{"x":1}', '{"y":2}', '[]'], 'map<string, ?integer>', [['x' => 1], ['y' => 2], []]];
        yield [
            ['{"x":1}', '{"y":"a"}'],
            'structure{x: ?integer, y: ?string}',
            [['x' => 1, 'y' => null], ['x' => null, 'y' => 'a']],
        ];
        yield [['[1, "a"]'], 'json', ['[1, "a"]']];
        yield [['[]'], 'json', ['[]']];
        yield [['[1.10]', '{"0":1}'], 'json', ['[1.10]', '{"0":1}']];
    }

    /** @dataProvider inferred */
    #[DataProvider('inferred')]
    public function test_values_are_typed_so_that_nothing_is_lost(array $texts, string $type, array $expected): void
    {
        $source = $this->values(...$texts);
        $frame = self::flow()->read($source);
        $frame = $type === 'json' ? $frame->withColumn('v', ref('v')->cast(type_string())) : $frame;

        self::assertSame($type, $source->schema()->get('v')->type()->toString());
        self::assertSame($expected, array_column($frame->fetch()->toArray(), 'v'));
    }

    public function test_union_by_name_samples_every_file(): void
    {
        $this->file('set/1.jsonl', "{\"a\":1}\n{\"a\":2}");
        $this->file('set/2.ndjson', '{"b":true}');
        $source = from_json_lines($this->path('set'))->inferSchema(infer_schema()->sampleSize(1)->unionByName());

        self::assertSame(['a' => null, 'b' => true], self::rows($source)[2]);
    }

    public function test_inference_keeps_to_the_allowed_types(): void
    {
        $line = '{"a":1,"b":true,"c":[1.0]}';

        self::assertSame(
            [['a' => '1', 'b' => 'true', 'c' => '[1.0]']],
            self::rows($this->lines($line)->inferSchema(infer_schema()->allStrings())),
        );
        self::assertSame(
            [['a' => 1.0, 'b' => 'true', 'c' => '[1.0]']],
            self::rows($this->lines($line)->inferSchema(infer_schema()->types(type_float()))),
        );
    }

    public function test_objects_whose_keys_are_data_become_a_map(): void
    {
        $source = $this->values(...array_map(static fn(int $id) => "{\"k{$id}\":" . ($id / 2) . '}', range(1, 300)));

        self::assertSame('map<string, ?float>', $source->schema()->get('v')->type()->toString());
    }

    public static function declared(): iterable
    {
        yield [
            type_decimal(38, 18),
            '12345678901234567890.123456789012345678',
            '12345678901234567890.123456789012345678',
        ];
        yield [type_decimal(5, 2), '15e-1', '1.50'];
        yield [type_list(type_decimal(20, 0)), '[18446744073709551615]', ['18446744073709551615']];
        yield [type_float(), '0.123456789012345678901', 0.123_456_789_012_345_68];
        yield [type_integer(), '1.0e3', 1000];
        yield [type_integer(), '"007"', 7];
        yield [type_boolean(), '0', false];
        yield [type_string(), '1.10', '1.10'];
        yield [type_structure(['x' => type_integer()]), '{"y":2,"x":1}', ['x' => 1]];
        yield [type_map(type_integer(), type_string()), '["a"]', ['a']];
        yield [type_decimal(5, 2), '1.005', null];
        yield [type_integer(), '1.5', null];
        yield [type_integer(), '1.0000000000000000001', null];
        yield [type_date(), '"tomorrow"', null];
        yield [type_binary(), '"not base64"', null];
        yield [type_list(type_integer()), '[null]', null];
        yield [type_map(type_integer(), type_string()), '{"a":"b"}', null];
    }

    /** @dataProvider declared */
    #[DataProvider('declared')]
    public function test_a_declared_type_is_read_from_the_digits_or_refused(
        Type $type,
        string $text,
        mixed $expected,
    ): void {
        $source = $this->values($text)->withSchema(schema(definition_from_type('v', $type)));

        $expected === null
            ? self::assertUnreadable(["holds {$text}, ", "declared type, {$type->toString()}"], $source)
            : self::assertSame([['v' => $expected]], self::rows($source));
    }

    public function test_a_required_column_must_be_there(): void
    {
        self::assertUnreadable(
            ['line 2', '"v" is null or missing'],
            $this->lines('{"v":1}', '{}')->withSchema(schema(int_schema('v'))),
        );
    }

    public function test_every_type_survives_a_round_trip(): void
    {
        $frame = static fn() => self::flow()->read(from_array(EveryType::rows(finite: true), EveryType::schema()));
        $frame()
            ->write(to_json_lines($this->path('rows.jsonl')))
            ->write(to_json($this->path('rows.json'), JSON_PRETTY_PRINT))
            ->run();
        $read = static fn($source) => EveryType::exactly(self::flow()->read($source->withSchema(EveryType::schema())));
        $expected = EveryType::exactly($frame());

        self::assertSame($expected, $read(from_json_lines($this->path('rows.jsonl'))));

        // Pretty-printing lays out embedded documents too.
        $expected[0]['json'] = '{"a":12345678901234567890.10,"b":{}}';
        self::assertSame($expected, $read(from_json($this->path('rows.json'))));
    }
}
