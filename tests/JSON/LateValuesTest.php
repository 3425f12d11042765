<?php

declare(strict_types=1);

namespace Flow\Tests\JSON;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;

/** What comes after the sample. */
final class LateValuesTest extends JsonTestCase
{
    public static function lateValues(): iterable
    {
        yield ['1', '2.5', 2.5];
        yield ['1', '"2"', '2'];
        yield ['1', '9223372036854775808', '9223372036854775808'];
        yield ['true', '1', '1'];
        yield ['0.5', '9007199254740993', '9007199254740993.0'];
        yield ['0.5', '18446744073709551617', '18446744073709551617.0'];
        yield ['0.5', '0.123456789012345678901', '0.123456789012345678901'];
        yield ['1.000000000000000001', '1e-20', '0.00000000000000000001'];
        yield ['0.5', '1e999', '1e999'];
        yield ['[0.5]', '[1e-999]', ['1e-999']];
        yield ['[1]', '{"0":1}', [1]];
        yield ['{"x":1,"y":"a"}', '{"x":1,"z":2}', ['x' => 1, 'y' => null, 'z' => 2]];
        yield ['null', '9', 9];
        yield ['null', '[true]', [true]];
        yield ['{"x":1,"y":null}', '{"y":0.5}', ['x' => null, 'y' => 0.5]];
        yield ['{"x":"a"}', '{"x":"b","n":7}', ['x' => 'b', 'n' => 7]];
        yield ['["a"]', '["b",7]', ['b', 7]];
        yield ['[{"x":"a"}]', '[{"n":7}]', [['x' => null, 'n' => 7]]];
    }

    /** @dataProvider lateValues */
    #[DataProvider('lateValues')]
    public function test_a_late_value_reads_as_if_it_were_sampled(string $first, string $late, mixed $expected): void
    {
        $document = $this->document("[{\"v\":{$first}},{\"v\":{$late}}]");

        foreach ([$this->values($first, $late), $document] as $source) {
            self::assertSame($expected, self::rows($source->inferSchema(infer_schema()->sampleSize(1)))[1]['v']);
        }
    }

    /** @dataProvider lateValues */
    #[DataProvider('lateValues')]
    public function test_a_stream_that_cannot_start_over_names_the_ways_out(string $first, string $late): void
    {
        self::assertUnreadable(
            ['line 2', "column \"v\" holds {$late}, ", 'withSchema()', 'everyRow()', 'withCorruptedRecords()'],
            from_json_lines($this->pipe("{\"v\":{$first}}\n{\"v\":{$late}}"))
                ->inferSchema(infer_schema()->sampleSize(1)),
        );
    }

    public function test_a_late_key_is_a_column_unless_a_schema_is_declared(): void
    {
        $text = "{\"a\":1,\"c\":1}\n{\"a\":2,\"b\":\"new\"}";
        $source = $this->lines($text)->inferSchema(infer_schema()->sampleSize(1));
        $piped = from_json_lines($this->pipe($text))->inferSchema(infer_schema()->sampleSize(1));

        self::assertSame([null, 'new'], self::flow()->read($source)->drop('c')->fetch()->reduceToArray('b'));
        self::assertSame([null, 'new'], self::flow()->read($source)->select('b')->fetch()->reduceToArray('b'));
        self::assertSame([['a' => 1], ['a' => 2]], self::rows($source->withSchema(schema(int_schema('a')))));
        self::assertFails(
            CorruptedRecordException::class,
            ['line 2', 'column "b" holds "new"', 'withSchema()'],
            static fn() => self::flow()->read($piped)->drop('c')->fetch(),
        );
    }

    public function test_a_file_after_the_sampled_ones_may_add_and_widen_columns(): void
    {
        foreach (range(10, 22) as $week) {
            $record = $week === 22 ? '{"hours":7.5,"late":true}' : '{"hours":8}';
            $this->file("lines/{$week}.jsonl.gz", gzencode($record));
            $this->file("documents/{$week}.json", "[{$record}]");
        }

        $expected = [...array_fill(0, 12, ['hours' => 8.0, 'late' => null]), ['hours' => 7.5, 'late' => true]];

        self::assertSame($expected, self::rows(from_json_lines($this->path('lines'))));
        self::assertSame($expected, self::rows(from_json($this->path('documents'))));
    }

    /** @return resource */
    private function pipe(string $text): mixed
    {
        return popen('cat ' . escapeshellarg($this->file('piped', $text)), 'r');
    }
}
