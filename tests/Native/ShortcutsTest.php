<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use DateTimeImmutable;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\window;

/** The engine has quicker ways for rows that repeat or are in order, which only many such rows lead it into. */
final class ShortcutsTest extends FlowTestCase
{
    public function test_many_rows_of_few_days(): void
    {
        $start = new DateTimeImmutable('2023-12-20');
        $days = array_map(
            static fn(int $row) => ($row % 11) === 0 ? null : $start->modify('+' . (($row * 37) % 400) . ' days'),
            range(1, 4000),
        );
        $spelled = static fn(string $format) => array_map(static fn($day) => $day?->format($format), $days);
        $lines = array_map(static fn(?string $day) => "1;{$day}\n", $spelled('j.n.Y'));

        $rows = self::flow()
            ->read(from_csv($this->file('days.csv', "n;day\n" . implode('', $lines))))
            ->withColumn('text', ref('day')->dateFormat('l, j F Y'))
            ->withColumn('month', ref('day')->dateTrunc('month')->dateFormat('Y-m-d'))
            ->fetch();

        self::assertSame($spelled('l, j F Y'), $rows->reduceToArray('text'));
        self::assertSame($spelled('Y-m-01'), $rows->reduceToArray('month'));
    }

    public function test_large_partitions_that_are_in_order_or_but_for_one_row(): void
    {
        foreach ([null, 1, 64, 65, 1000, 2999] as $early) {
            $times = array_map(static fn(int $row) => $row === $early ? $row - 3 : $row, range(0, 2999));
            $rows = array_map(static fn(int $row) => ['key' => $row % 2, 'time' => $times[$row]], range(0, 2999));
            $expected = $rows;
            sort($expected);

            $found = data_frame(self::config()->morselRows(16))
                ->read(from_array($rows))
                ->withColumn('before', lag('time')->over(window()->partitionBy('key')->orderBy('time')))
                ->fetch();

            self::assertSame(array_column($expected, 'time'), $found->reduceToArray('time'));
        }
    }
}
