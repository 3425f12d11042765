<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\Exception;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

/** The sample is one row here, so all the others are late. */
final class LateValuesTest extends CSVTestCase
{
    public static function columns(): array
    {
        return [
            'a fraction' => [['4', '0.5'], [4.0, 0.5]],
            'a long fraction' => [
                ['0.5',                   '0.1234567890123456789'],
                ['0.5000000000000000000', '0.1234567890123456789'],
            ],
            'a marker' => [['4', 'NULL'], [4, null]],
            'a word' => [['4', 'NULL', 'many'], ['4', 'NULL', 'many']],
            'a decimal comma' => [['1.250', '0,5'], [1250.0, 0.5]],
            'a day past the twelfth' => [
                ['01/02/2024',                 '13/02/2024'],
                ['2024-02-01 00:00:00.000000', '2024-02-13 00:00:00.000000'],
            ],
            'first numbers' => [['', '30', '4'], [null, 30, 4]],
            'first numbers after markers' => [['\N', '\N', '4'], [null, null, 4]],
            'first booleans' => [['', 'true'], [null, true]],
            'first dates' => [
                ['',   'Feb 3, 2024'],
                [null, '2024-02-03 00:00:00.000000'],
            ],
        ];
    }

    /** @dataProvider columns */
    #[DataProvider('columns')]
    public function test_the_run_starts_over_with_the_type_of_all_cells(array $cells, array $values): void
    {
        self::assertSame($values, self::valuesOf($this->sampled($cells)));

        $archive = $this->file('data.csv.gz', gzencode(file_get_contents($this->path('data.csv'))));

        self::assertSame($values, self::valuesOf(from_csv($archive)->inferSchema(infer_schema()->sampleSize(1))));
    }

    public function test_first_numbers_are_ordered_and_added_as_numbers(): void
    {
        $frame = self::flow()
            ->read($this->sampled(['', '30', '4', '200']))
            ->filter(ref('v')->isNotNull());

        self::assertSame([4, 30, 200], $frame->sortBy('v')->fetch()->reduceToArray('v'));
        self::assertSame(
            [['v_sum' => 234]],
            $frame
                ->aggregate([sum('v')])
                ->fetch()
                ->toArray(),
        );
    }

    public function test_first_numbers_beside_a_word_are_not_ordered_as_text(): void
    {
        $frame = self::flow()->read($this->sampled(['', 'open', '30', '4']));

        self::assertFails(Exception::class, '"v"', $frame->sortBy('v')->run(...));
    }

    public function test_a_run_that_cannot_start_over_names_the_first_value(): void
    {
        self::assertFails(
            CorruptedRecordException::class,
            ['data.csv', 'line 4', '"v"', '"30"', 'withSchema()'],
            fn() => self::streamed($this->sampled(['', '', '30'])),
        );
        self::assertFails(
            CorruptedRecordException::class,
            ['line 3', '"30"'],
            fn() => self::rows($this->piped(['', '30'])),
        );
    }

    public function test_late_text_is_read_without_starting_over(): void
    {
        foreach ([
            ['fragile',       '5'],
            ['5',             'fragile'],
            ['02134',         '90210'],
            ['12 Elm Street', 'true'],
        ] as $late) {
            self::assertSame([null, ...$late], array_column(self::streamed($this->sampled(['', ...$late])), 'v'));
        }

        self::assertSame([null, 'fragile', '5'], self::valuesOf($this->piped(['', 'fragile', '5'])));
    }

    public function test_a_late_file_may_widen_a_type_and_bring_a_column(): void
    {
        foreach (range(10, 22) as $n) {
            $this->file("in/{$n}.csv", $n < 22 ? "kg,bin\n7,A\n" : "lot,kg\n3,0.25\n");
        }

        self::assertSame([...array_fill(0, 12, [
                'kg' => 7.0,
                'bin' => 'A',
                'lot' => null,
            ]), ['kg' => 0.25, 'bin' => null, 'lot' => 3]], self::rows(from_csv($this->path('in'))));
    }

    public function test_a_sample_of_all_rows_reaches_the_end_of_a_large_file(): void
    {
        $source = $this->csv("pad,v\n" . str_repeat(str_repeat('x', 997) . ",1\n", 9000) . "x,0.5\n");
        $source->inferSchema(infer_schema()->everyRow());

        self::assertSame('float', self::types($source)['v']);
        self::assertSame(9001, self::flow()->read($source)->count());
    }

    private function sampled(array $cells): CSVExtractor
    {
        return $this->column($cells)->inferSchema(infer_schema()->sampleSize(1));
    }

    private function piped(array $cells): CSVExtractor
    {
        $this->column($cells);
        [$reader, $writer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, STREAM_IPPROTO_IP);
        fwrite($writer, file_get_contents($this->path('data.csv')));
        fclose($writer);

        return from_csv($reader)->inferSchema(infer_schema()->sampleSize(1));
    }
}
