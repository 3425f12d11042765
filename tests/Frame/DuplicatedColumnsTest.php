<?php

declare(strict_types=1);

namespace Flow\Tests\Frame;

use Flow\ETL\Foundation\Exception\DuplicatedColumnsException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\rename_map;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\sum;

final class DuplicatedColumnsTest extends FlowTestCase
{
    public function test_one_exception_covers_every_way_to_name_two_columns_alike(): void
    {
        $frame = self::flow()->read(from_array([['a' => 1, 'b' => 2]]));
        $clashes = [
            static fn() => schema(int_schema('b'), int_schema('b')),
            $frame->select(ref('a')->as('b'), 'b')->run(...),
            $frame->rename('a', 'b')->run(...),
            $frame->renameEach(rename_map(['a' => 'b']))->run(...),
            $frame->groupBy('b')->aggregate(sum(ref('a')->as('b')))->run(...),
            $frame->join($frame, join_on(['a' => 'a']))->run(...),
            $frame->crossJoin($frame->select('b'))->run(...),
        ];

        foreach ($clashes as $clash) {
            $thrown = self::assertFails(DuplicatedColumnsException::class, '"b"', $clash);

            self::assertInstanceOf(InvalidArgumentException::class, $thrown);
        }
    }
}
