<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\Exception;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\to_array;

final class CorruptedRecordsTest extends CSVTestCase
{
    private const CONTENT = "id,n\n1,10\n2,x\n3,30,0\n\n4,40\n5,\"5\"0\n6,\n7,70\n";

    public function test_rejects_bad_records_whichever_columns_are_wanted(): void
    {
        $bad = [];
        $source = $this->csv(self::CONTENT)->withSchema(schema(int_schema('id'), int_schema('n')));
        $good = self::flow()
            ->read($source->withCorruptedRecords(to_array($bad)))
            ->select('id')
            ->fetch();

        self::assertSame([1, 4, 7], $good->reduceToArray('id'));
        self::assertSame([3, 4, 7, 8], array_column($bad, 'line'));
        self::assertSame([10, 14, 27, 34], array_column($bad, 'offset'));
        self::assertSame(
            [
                'uri' => 'file://' . $this->path('data.csv'),
                'offset' => 10,
                'line' => 3,
                'reason' => 'column "n" holds "x", which does not fit its declared type, integer',
                'record' => '2,x',
                'fields' => ['2', 'x'],
            ],
            $bad[0],
        );
    }

    public function test_the_first_bad_record_is_thrown(): void
    {
        $source = $this->csv(self::CONTENT)->withSchema(schema(int_schema('id'), int_schema('n')));

        self::assertFails(CorruptedRecordException::class, ['line 3', '"x"'], static fn() => self::rows($source));
    }

    public function test_bad_records_do_not_shape_the_types_or_count_as_rows(): void
    {
        $bad = [];
        $source = $this->csv("a,b\n1,2\nx,y,z\n3,4\n5,6\n7,8\n")->withCorruptedRecords(to_array($bad));

        self::assertSame(
            [3, 5],
            self::flow()
                ->read($source)
                ->offset(1)
                ->limit(2)
                ->fetch()
                ->reduceToArray('a'),
        );
        self::assertSame(['x,y,z'], array_column($bad, 'record'));
        self::assertSame(4, self::flow()->read($source)->count());
    }

    public function test_a_file_of_bad_records_is_published_when_the_read_ends(): void
    {
        $loader = to_csv($this->path('bad.csv'))->saveMode(overwrite());

        self::rows($this->csv("a\n1\n" . str_repeat("2,x\n", 2500))->withCorruptedRecords($loader));
        self::assertSame(range(3, 2502), array_column(self::rows(from_csv($this->path('bad.csv'))), 'line'));

        self::flow()
            ->read($this->csv("a\n1,1\n" . str_repeat("2\n", 5000))->withCorruptedRecords($loader))
            ->limit(1)
            ->run();
        self::assertSame([2], array_column(self::rows(from_csv($this->path('bad.csv'))), 'line'));
    }

    public function test_an_unclosed_quote_still_fails_and_leaves_no_file(): void
    {
        $source = $this->csv("a\n" . str_repeat("2,x\n", 2500) . "\"4\n5\n")->withCorruptedRecords(to_csv($this->path(
            'bad.csv',
        )));

        self::assertFails(CorruptedRecordException::class, 'never closed', static fn() => self::rows($source));
        self::assertSame(['.', '..', 'data.csv'], scandir($this->path()));
    }

    public function test_a_failure_later_in_the_frame_leaves_no_file(): void
    {
        $source = $this->csv("a\n2,3\n0\n")->withCorruptedRecords(to_csv($this->path('bad.csv')));
        $frame = self::flow()
            ->read($source)
            ->withColumn('b', lit(1)->divide(ref('a')));

        self::assertFails(Exception::class, 'zero', $frame->run(...));
        self::assertSame(['.', '..', 'data.csv'], scandir($this->path()));
    }

    public function test_an_abandoned_read_leaves_no_file(): void
    {
        $source = $this->csv("a\n" . str_repeat("1\n2,3\n", 50_000))->withCorruptedRecords(to_csv($this->path(
            'bad.csv',
        )));

        self::assertFalse(self::flow()->read($source)->get()->current()->isEmpty());

        self::assertSame(['.', '..', 'data.csv'], scandir($this->path()));
    }
}
