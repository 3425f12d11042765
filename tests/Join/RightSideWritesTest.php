<?php

declare(strict_types=1);

namespace Flow\Tests\Join;

use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\to_array;

final class RightSideWritesTest extends FlowTestCase
{
    public function test_no_limit_cuts_a_write_in_the_right_frame_short(): void
    {
        $rows = [['id' => 1], ['id' => 2], ['id' => 3]];
        $frame = self::flow()->read(from_array($rows));
        $on = join_on(['id' => 'id']);

        foreach ([0, 1] as $limit) {
            $direct = [];
            $nested = [];

            self::assertSame(
                $limit,
                $frame
                    ->join($frame->write(to_array($direct)), $on)
                    ->limit($limit)
                    ->count(),
            );
            self::assertSame(
                $limit,
                $frame
                    ->join($frame->join($frame->write(to_array($nested)), $on), $on)
                    ->limit($limit)
                    ->count(),
            );
            self::assertSame([$rows, $rows], [$direct, $nested]);
        }
    }
}
