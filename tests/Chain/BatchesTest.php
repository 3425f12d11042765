<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Rows;
use Flow\Tests\Chain\Fixtures\BatchSizes;
use Flow\Tests\Chain\Fixtures\Mapper;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ref;

final class BatchesTest extends ChainTestCase
{
    public function test_batch_size_cuts_anew(): void
    {
        self::assertSame([[0, 1, 2, 3], [4, 5, 6]], self::batches(self::numbers(7)->batchSize(4)));
        self::assertSame([], self::batches(self::numbers(0)->batchSize(4)));
    }

    public function test_collect_and_its_sizes_give_one_batch(): void
    {
        foreach ([
            self::numbers(7)->collect(),
            self::numbers(7)->batchSize(0),
            self::numbers(7)->batchSize(-1),
        ] as $frame) {
            self::assertSame([range(0, 6)], self::batches($frame));
        }
    }

    public function test_bad_sizes_are_refused(): void
    {
        self::assertFails(InvalidArgumentException::class, 'got -2', static fn() => self::numbers(1)->batchSize(-2));
        self::assertFails(InvalidArgumentException::class, 'got 0', static fn() => self::numbers(1)->batchBy('n', 0));
    }

    public function test_batch_by_cuts_only_where_the_value_changes(): void
    {
        $rows = array_map(static fn($key) => ['n' => $key], [null, null, 1, 1, 1, 2, 3, 3, 1]);
        $frame = self::flow()->read(from_array($rows)->withBatchSize(2));

        self::assertSame([[null, null], [1, 1, 1], [2], [3, 3], [1]], self::batches($frame->batchBy('n')));
        self::assertSame([[null, null, 1, 1, 1], [2, 3, 3], [1]], self::batches($frame->batchBy(ref('n'), 3)));
    }

    public function test_batches_that_were_set_are_not_cut_again_after_a_file_or_a_sort(): void
    {
        $file = $this->file('n.csv', "n\n" . implode("\n", range(0, 4999)));
        $frame = data_frame(self::config()->morselRows(7))->read(from_csv($file));
        $sizes = static fn(DataFrame $frame) => array_map(count(...), self::batches($frame));

        self::assertSame([3000, 2000], $sizes($frame->batchSize(3000)->withColumn('m', ref('n')->plus(1))));
        self::assertSame([4990], $sizes($frame->sortBy('n')->collect()->filter(ref('n')->greaterThan(9))));
        self::assertSame([1, 1, 1], $sizes($frame->with(new Mapper(static fn(Rows $rows) => $rows->take(1)))));
        self::assertSame(array_fill(0, 5, 1000), $sizes($frame->collect()->sortBy('n')));
    }

    public function test_a_transformer_sees_the_batch_size_of_the_source(): void
    {
        $file = $this->file('n.csv', "n\n" . implode("\n", range(0, 9)));
        $frame = data_frame(self::config()->morselRows(3))->read(from_csv($file)->withBatchSize(4));

        self::assertSame([4, 4, 4, 4, 4, 4, 4, 4, 2, 2], self::column($frame->with(new BatchSizes()), 'size'));
    }
}
