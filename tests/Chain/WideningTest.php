<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Values\Rows;
use Flow\Tests\Chain\Fixtures\Mapper;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\DSL\add_row_index;
use function Flow\ETL\DSL\call;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_cache;
use function Flow\ETL\DSL\ignore_error_handler;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_array;
use function Flow\ETL\DSL\to_branch;
use function Flow\Types\DSL\type_integer;

/** A run starts over when a late row needs a wider type than the sample's, as long as nobody can tell. */
final class WideningTest extends ChainTestCase
{
    private const KILOS = [10.0, 20.0, 30.0, 40.0, 50.5];

    public function test_every_trigger_that_shows_no_row_early_starts_over(): void
    {
        $frame = self::flow()->read($this->late());

        self::assertSame(self::KILOS, self::column($frame, 'kilos'));
        self::assertSame([150.5], self::column($frame->aggregate(sum('kilos')), 'kilos_sum'));
        self::assertSame(3, $frame->filter(ref('kilos')->greaterThan(25))->count());
        self::assertSame(5, $frame->run(analyze: true)->statistics()->totalRows());
        self::assertSame(self::KILOS, array_column(iterator_to_array($frame->sortBy('n')), 'kilos'));
        self::assertSame(range(0, 4), self::column($frame->with(add_row_index('i'))->select('i', 'kilos'), 'i'));
    }

    public function test_files_get_each_row_once(): void
    {
        self::flow()
            ->read($this->late())
            ->write(to_csv($this->path('all.csv')))
            ->write(to_branch(ref('n')->lessThan(2), to_csv($this->path('first.csv'))))
            ->run();

        self::assertStringEqualsFile($this->path('all.csv'), "n,kilos\n1,10.0\n2,20.0\n3,30.0\n4,40.0\n5,50.5\n");
        self::assertStringEqualsFile($this->path('first.csv'), "n,kilos\n1,10.0\n");
        self::assertSame(['all.csv', 'first.csv', 'late.csv'], $this->names());
    }

    public function test_sources_within_others_widen(): void
    {
        $joined = self::flow()
            ->read(from_array([['n' => 5]]))
            ->join(self::flow()->read($this->late()), join_on(['n' => 'n']));

        self::assertSame([50.5], self::column($joined, 'kilos'));
        self::assertSame(self::KILOS, self::column(self::flow()->read(from_all($this->late())), 'kilos'));
        self::assertSame(self::KILOS, self::column(self::flow()->read(from_cache('none', $this->late())), 'kilos'));
    }

    public function test_an_error_handler_does_not_take_it_for_the_end_of_the_source(): void
    {
        $frame = self::flow()
            ->read($this->late())
            ->withColumn('x', self::failingAt(1))
            ->onError(ignore_error_handler());

        self::assertSame([2, 3, 4, 5], self::column($frame));
        self::assertSame(1, $frame->run(analyze: true)->statistics()->skippedRows());
    }

    public function test_a_column_that_the_sample_lacks_can_be_named(): void
    {
        $path = $this->file('a.jsonl', "{\"n\":1}\n{\"n\":2}\n{\"n\":3,\"gift\":true}\n");
        $frame = self::flow()->read(from_json_lines($path)->inferSchema(infer_schema()->sampleSize(2)));

        self::assertSame([3], self::column($frame->filter(ref('gift'))));
        self::assertFails(SchemaDefinitionNotFoundException::class, 'gfit', $frame->select('gfit')->run(...));
    }

    public function test_nothing_is_done_twice_with_rows_that_have_left(): void
    {
        $frame = self::flow()->read($this->late());
        $rows = [];
        $stream = fopen('php://memory', 'w+');
        $once = from_array((static fn() => yield ['n' => 5])(), schema(int_schema('n')));

        foreach ([
            static fn() => iterator_to_array($frame),
            $frame->write(to_array($rows))->run(...),
            $frame->write(to_csv($stream))->run(...),
            $frame->with(new Mapper(static fn(Rows $rows) => $rows))->run(...),
            $frame->withColumn('x', call(abs(...), type_integer(), [ref('n')]))->fetch(...),
            self::flow()
                ->read($once)
                ->join($frame, join_on(['n' => 'n']))->fetch(...),
        ] as $run) {
            self::assertFails(
                CorruptedRecordException::class,
                ['late.csv', 'line 6', 'kilos', '50.5', 'withSchema()'],
                $run,
            );
        }

        self::assertSame([1, 2, 3, 4], array_column($rows, 'n'));
        self::assertLessThanOrEqual(1, substr_count(stream_get_contents($stream, offset: 0), 'kilos'));
    }

    public function test_the_late_cell_is_named_if_the_frame_cannot_take_the_wider_type(): void
    {
        $frame = self::flow()->read($this->late('heavy'))->withColumn('x', ref('kilos')->plus(1));

        self::assertFails(CorruptedRecordException::class, ['line 6', 'kilos', 'heavy'], $frame->fetch(...));
    }

    private function late(string $last = '50.5'): Extractor
    {
        return from_csv($this->file('late.csv', "n,kilos\n1,10\n2,20\n3,30\n4,40\n5,{$last}\n"))
            ->inferSchema(infer_schema()->sampleSize(2))
            ->withBatchSize(2);
    }
}
