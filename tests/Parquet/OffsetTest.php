<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\ref;

final class OffsetTest extends ParquetTestCase
{
    public function test_the_offset_counts_over_all_files_and_before_any_filter(): void
    {
        $this->parquet('in/k=a/x', [['id' => 1], ['id' => 2]]);
        $this->parquet('in/k=b/x', [['id' => 3], ['id' => 4], ['id' => 5], ['id' => 6]]);
        $source = from_parquet($this->path('in'))->withOffset(3);
        $frame = self::read($source);

        self::assertSame(3, $frame->count());
        self::assertSame([4, 5, 6], self::read(from_all($source))->fetch()->reduceToArray('id'));
        self::assertSame([4, 5, 6], $frame->filter(ref('k')->equals('b'))->fetch()->reduceToArray('id'));
        self::assertSame([4, 5, 6], $frame->filter(ref('id')->greaterThan(2))->fetch()->reduceToArray('id'));
        self::assertSame([5], $frame->offset(1)->limit(1)->fetch()->reduceToArray('id'));
        self::assertSame(0, self::read($source->withOffset(9))->count());
        self::assertFails(InvalidArgumentException::class, 'negative', static fn() => $source->withOffset(-1));
    }
}
