<?php

declare(strict_types=1);

namespace Flow\Tests\Spill;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\MemoryBudgetException;
use Flow\ETL\Values\Column\RustBackend;
use Flow\ETL\Values\Rows;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\MemoryLimit;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\concat;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\match_cases;
use function Flow\ETL\DSL\match_condition;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\when;

/** Rows that grow on their way go on in shorter batches, and are the same rows in the same order. */
final class WideRowsTest extends FlowTestCase
{
    private const ROWS = 3000;

    private const WIDTH = 10_000;

    /** Each makes a column "long" of WIDTH bytes from the letter in "letter". */
    public static function growth(): iterable
    {
        $column = static fn($value): array => [static fn(DataFrame $frame) => $frame->withColumn('long', $value)];
        $texts = static fn(): DataFrame => self::flow()
            ->read(from_array(array_map(static fn(string $letter): array => [
                'letter' => $letter,
                'long' => str_repeat($letter, self::WIDTH),
            ], ['a', 'b', 'c'])));
        $letter = ref('letter');

        yield 'repeat' => $column($letter->repeat(self::WIDTH));
        yield 'padding' => $column($letter->strPad(self::WIDTH, '.')->strReplace(
            str_repeat('.', 99),
            $letter->repeat(99),
        ));
        yield 'concat' => $column(concat(...array_fill(0, 100, $letter->repeat(self::WIDTH / 100))));
        yield 'a pattern' => $column($letter->repeat(self::WIDTH / 1000)->regexReplace('/.+/', str_repeat('$0', 1000)));
        yield 'a function in PHP' => $column($letter->repeat(self::WIDTH)->wordwrap(self::WIDTH));
        yield 'many cases' => $column(match_cases(array_map(
            static fn(string $case) => match_condition($letter->equals($case), lit(str_repeat($case, self::WIDTH))),
            range('z', 'a'),
        )));
        yield 'a join' => [static fn(DataFrame $frame) => $frame->join($texts(), join_on(['letter' => 'letter']))];
        yield 'a sort after it' => [
            static fn(DataFrame $frame) => $frame
                ->withColumn('long', $letter->repeat(self::WIDTH))
                ->sortBy(['id', 'long']),
        ];
    }

    /** @dataProvider growth */
    #[DataProvider('growth')]
    public function test_text_reaches_a_stream_in_small_pieces_and_in_order(Closure $grow): void
    {
        [$hash, $largest] = [hash_init('xxh128'), 0];
        ob_start(static function (string $text) use ($hash, &$largest): string {
            hash_update($hash, $text);
            $largest = max($largest, strlen($text));

            return '';
        }, 1);

        try {
            $grow($this->letters())
                ->select('id', 'long')
                ->write(to_csv(fopen('php://output', 'w')))
                ->run();
        } finally {
            ob_end_clean();
        }

        $expected = hash_init('xxh128');
        hash_update($expected, "id,long\n");

        for ($id = 0; $id < self::ROWS; $id++) {
            hash_update($expected, "{$id}," . str_repeat('abc'[$id % 3], self::WIDTH) . "\n");
        }

        self::assertSame(hash_final($expected), hash_final($hash));
        self::assertLessThan(9_000_000, $largest);
    }

    public function test_lists_that_a_join_or_expand_repeats_keep_their_rows_and_order(): void
    {
        $lists = [['letter' => 'a', 'list' => range(1, 40)], ['letter' => 'a', 'list' => []]];
        $lists[] = ['letter' => 'b', 'list' => [7]];
        $expected = [];

        foreach (range(0, 59) as $id) {
            foreach (array_filter($lists, static fn(array $row) => $row['letter'] === 'abc'[$id % 3]) as $row) {
                foreach ($row['list'] as $item) {
                    $expected[] = ['id' => $id, ...$row, 'item' => $item];
                }
            }
        }

        $rows = $this
            ->letters(60, morselRows: 4)
            ->join(self::flow()->read(from_array($lists)), join_on(['letter' => 'letter']))
            ->withColumn('item', ref('list')->expand());

        self::assertSame($expected, $rows->fetch()->toArray());
    }

    public function test_error_in_a_later_piece_names_its_row(): void
    {
        $frame = $this
            ->letters()
            ->withColumn('long', ref('letter')->repeat(self::WIDTH))
            ->withColumn('ratio', ref('long')->size()->divide(ref('id')->minus(2500)))
            ->write(to_csv($this->path('out.csv')));

        self::assertFails(EvaluationException::class, 'ow 2500', $frame->run(...));
    }

    public function test_batches_that_a_step_has_set_stay_whole(): void
    {
        $wide = static fn(DataFrame $frame): array => array_map(
            static fn(Rows $rows): int => $rows->count(),
            iterator_to_array($frame->withColumn('long', ref('letter')->repeat(self::WIDTH))->get(), false),
        );

        self::assertSame([1500, 1500], $wide($this->letters()->batchSize(1500)));
        self::assertSame([1000, 1000, 1000], $wide($this->letters()->repartition('letter')));

        $array = from_array(array_fill(0, 1200, ['letter' => 'a']))->withBatchSize(600);
        self::assertSame([600, 600], $wide(self::flow()->read($array)));
        self::assertSame([600, 600, 600, 600], $wide(self::flow()->read(from_all($array, $array))));
    }

    public function test_value_that_cannot_fit_is_refused_unless_no_row_takes_its_branch(): void
    {
        $huge = ref('letter')->repeat(ref('id')->plus(900_000_000));

        MemoryLimit::leaving(64 << 20, function () use ($huge): void {
            self::assertFails(
                MemoryBudgetException::class,
                self::backend() instanceof RustBackend ? ['one row', 'maxMemory()'] : 'memory_limit',
                $this->letters(3)->withColumn('long', $huge)->fetch(...),
            );
            self::assertSame(
                ['a', 'b', 'c'],
                $this
                    ->letters(3)
                    ->withColumn('long', when(ref('id')->lessThan(0), $huge, ref('letter')))
                    ->fetch()
                    ->reduceToArray('long'),
            );
        });
    }

    private function letters(int $count = self::ROWS, int $morselRows = 16_384): DataFrame
    {
        $lines = array_map(static fn(int $id): string => "{$id}," . 'abc'[$id % 3] . "\n", range(0, $count - 1));

        return data_frame(self::config()->maxMemory('32M')->threads(2)->morselRows($morselRows))
            ->read(from_csv($this->file('letters.csv', "id,letter\n" . implode('', $lines))));
    }
}
