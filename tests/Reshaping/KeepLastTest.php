<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\drop_duplicates;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;

final class KeepLastTest extends FlowTestCase
{
    public function test_the_last_row_of_each_key_stays_in_its_place(): void
    {
        $frame = self::flow()
            ->read(from_array([
                ['row' => 1, 'keep' => 'a', 'tags' => ['x']],
                ['row' => 2, 'keep' => null, 'tags' => null],
                ['row' => 3, 'keep' => 'b', 'tags' => ['y']],
                ['row' => 4, 'keep' => null, 'tags' => ['z']],
                ['row' => 5, 'keep' => 'a', 'tags' => null],
            ]))
            ->withColumn(int_schema('row'), ref('row'));
        $last = $frame->dropDuplicates('keep', keep: 'last');

        self::assertSame([[3, 'b', ['y']], [4, null, ['z']], [5, 'a', null]], $last->fetch()->toArray(false));
        self::assertEquals($frame->schema(), $last->schema());
        self::assertSame(3, $last->count());
        self::assertSame([3], $last->filter(ref('row')->lessThan(4))->select('row')->fetch()->reduceToArray('row'));
        self::assertSame([3, 4, 5], $frame->with(drop_duplicates('keep', keep: 'last'))->fetch()->reduceToArray('row'));
        self::assertSame([1, 2, 3], $frame->dropDuplicates('keep', keep: 'first')->fetch()->reduceToArray('row'));
        self::assertFails(
            InvalidArgumentException::class,
            "keep: 'last'",
            static fn() => $frame->dropDuplicates('row', keep: 'any'),
        );
    }

    public function test_a_spill_changes_neither_the_rows_nor_their_order(): void
    {
        $rows = array_map(
            static fn($id) => ['id' => $id, 'key' => 'a rather long key ' . (($id * 7) % 3001)],
            range(0, 6999),
        );
        $frame = data_frame(self::config()->maxMemory('300K')->threads(3)->morselRows(200))->read(from_array($rows));

        self::assertSame(range(3999, 6999), $frame->dropDuplicates('key', keep: 'last')->fetch()->reduceToArray('id'));
    }
}
