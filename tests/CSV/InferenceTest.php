<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_string;

final class InferenceTest extends CSVTestCase
{
    public static function typedColumns(): array
    {
        return [
            'integers' => [['1', ' -20 ', '-0', '', '  '], 'integer', [1, -20, 0, null, null]],
            '64 bits' => [['9223372036854775807', '-9223372036854775808'], 'integer', [PHP_INT_MAX, PHP_INT_MIN]],
            'floats' => [['1', '.5', '2.', '-1E3', '-INF'], 'float', [1.0, 0.5, 2.0, -1000.0, -INF]],
            'a large exact integer' => [['0.5', '9007199254740992'], 'float', [0.5, 2.0 ** 53]],
            'booleans' => [['TRUE', ' false'], 'boolean', [true, false]],
            'dates' => [
                ['2024-02-29', '0001-01-01'],
                'date',
                ['2024-02-29 00:00:00.000000', '0001-01-01 00:00:00.000000'],
            ],
            'datetimes' => [
                ['2024-03-01', '2024-03-01 10:30', '2024-03-01T10:30:05.25Z', '1969-12-31T23:59:59.1234560-0130'],
                'datetime',
                [
                    '2024-03-01 00:00:00.000000',
                    '2024-03-01 10:30:00.000000',
                    '2024-03-01 10:30:05.250000',
                    '1970-01-01 01:29:59.123456',
                ],
            ],
            'json' => [['[1]', '{}'], 'json', [[1], []]],
            'nothing' => [[''], 'string', [null]],
        ];
    }

    /** @dataProvider typedColumns */
    #[DataProvider('typedColumns')]
    public function test_infers_a_type(array $cells, string $type, array $values): void
    {
        $source = $this->csv("n,v\n1," . implode("\n1,", $cells) . "\n");

        self::assertSame($type, self::types($source)['v']);
        self::assertSame($values, array_column(self::rows($source), 'v'));
    }

    public static function textColumns(): array
    {
        return [
            'leading zero' => ['1', '007'],
            'leading zero before a point' => ['1.5', '01.02'],
            'a phone number' => ['1', '+48601234567'],
            'beyond 64 bits' => ['1', '9223372036854775808'],
            'beyond 64 bits beside a float' => ['1.5', '100000000000000000000'],
            'an integer that a float would round, beside an exponent' => ['1e-5', '9007199254740993'],
            'beyond a float' => ['1.5', '12E345'],
            'a word' => ['1', 'void'],
            'number and boolean' => ['1', 'true'],
            'no such day' => ['2023-01-01', '2023-02-29'],
            'no such hour' => ['2023-01-01 10:00:00', '2023-01-01 24:00:00'],
            'finer than a microsecond' => ['2023-01-01 10:00:00', '2023-01-01 10:00:00.123456789'],
            'either order of day and month' => ['01/02/2024', '12/02/2024'],
            'broken json' => ['[1]', '[1'],
            'names of zones' => ['Poland', 'UTC'],
        ];
    }

    /** @dataProvider textColumns */
    #[DataProvider('textColumns')]
    public function test_keeps_as_text_what_a_type_would_change(string $first, string $second): void
    {
        self::assertSame([['v' => $first], ['v' => $second]], self::rows($this->csv("v\n{$first}\n{$second}\n")));
        self::assertSame([['v' => $second], ['v' => $first]], self::rows($this->csv("v\n{$second}\n{$first}\n")));
    }

    public function test_infers_uuids(): void
    {
        self::assertSame(['v' => 'uuid'], self::types($this->csv("v\n0190F3A2-7B1C-7D4E-8F00-1234567890ab\n")));
    }

    public function test_infers_only_the_allowed_types(): void
    {
        $source = $this->csv("a,b\n1,true\n")->inferSchema(infer_schema()->types(type_float(), type_string()));

        self::assertSame([['a' => 1.0, 'b' => 'true']], self::rows($source));
    }

    public function test_keeps_empty_text_on_request(): void
    {
        $source = $this->csv("a,b\nx,1\n\"\",\n")->withEmptyToNull(false);

        self::assertSame([['a' => 'x', 'b' => 1], ['a' => '', 'b' => null]], self::rows($source));
    }

    public function test_cells_missing_from_a_short_record_are_null_on_request(): void
    {
        $source = $this->csv("a,b,c\nx,\nx,y,1\nx\n")->withEmptyToNull(false)->withMissingColumnsAsNull(true);

        self::assertSame(
            [['x', '', null], ['x', 'y', 1], ['x', null, null]],
            array_map(array_values(...), self::rows($source)),
        );
    }

    public function test_a_misfit_after_the_sample_says_where_it_is_and_what_to_do(): void
    {
        $source = $this->csv("id,kg\n1,5\n2,6\n3,2.75\n")->inferSchema(infer_schema()->sampleSize(2));

        self::assertFails(
            CorruptedRecordException::class,
            ['data.csv', 'line 4', '"kg"', '"2.75"', 'integer', 'withSchema()', 'everyRow()', 'withCorruptedRecords()'],
            static fn() => self::streamed($source),
        );
        self::assertSame([5, 6], self::flow()->read($source)->limit(2)->fetch()->reduceToArray('kg'));
        self::assertSame([1, 2, 3], self::flow()->read($source)->select('id')->fetch()->reduceToArray('id'));
    }

    public function test_the_default_sample_ends_once_it_has_enough_rows_and_enough_bytes(): void
    {
        $rows = static fn(int $count, int $bytes) => (
            "n,pad\n" . str_repeat(str_pad('1,', $bytes - 1, 'x') . "\n", $count) . "0.5,x\n"
        );

        self::assertSame('float', self::types($this->csv($rows(32_767, 128)))['n']);
        self::assertSame('integer', self::types($this->csv($rows(32_768, 128)))['n']);
        self::assertSame('float', self::types($this->csv($rows(20_479, 256)))['n']);
        self::assertSame('integer', self::types($this->csv($rows(20_480, 256)))['n']);
        self::assertSame(
            'float',
            self::types($this->csv($rows(20_480, 256))->inferSchema(infer_schema()->everyRow()))['n'],
        );
    }

    public function test_the_row_count_is_exact_only_after_a_complete_and_clean_sample(): void
    {
        $statistics = $this->csv("a\n1\n2\n\n")->statistics();

        self::assertSame([2, 7], [$statistics->rows->exactly(), $statistics->size->exactly()]);
        self::assertNull($this->csv("a\n1\n2,3\n")->statistics()->rows->exactly());
        self::assertNull(
            $this->csv("a\n1\n2\n")->inferSchema(infer_schema()->sampleSize(1))->statistics()->rows->exactly(),
        );
        self::assertNull(
            $this
                ->csv("a\n1\n2\n")
                ->withSchema(schema(int_schema('a')))
                ->statistics()
                ->rows->exactly(),
        );
    }
}
