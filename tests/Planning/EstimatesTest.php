<?php

declare(strict_types=1);

namespace Flow\Tests\Planning;

use Flow\ETL\API\DataFrame;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;

final class EstimatesTest extends FlowTestCase
{
    public function test_rows_follow_the_verbs(): void
    {
        [$many, $few] = [
            self::flow()->read(from_array(self::rows(100))),
            self::flow()->read(from_array(self::rows(4))),
        ];

        self::assertSame(
            ['exact 100', 'exact 7', 'exact 5', '~20 ±50%', 'exact 1', '~100 ±50%', '~4 ±50%', '~400 ±50%', 'exact 7'],
            array_map(static fn(DataFrame $frame): string => $frame->explain()->estimate()->rows->toString(), [
                $many->withColumn('c', ref('a'))->sortBy('c'),
                $many->sortBy('a')->limit(7),
                $many->offset(95)->limit(7),
                $many->filter(ref('a')->greaterThan(3)),
                $many->aggregate(sum(ref('a'))),
                $few->join($many, join_on(['a' => 'a'], 'r_'), 'inner'),
                $few->join($many, join_on(['a' => 'a']), 'left_semi'),
                $few->crossJoin($many, 'r_'),
                self::flow()->read(from_all(from_array(self::rows(3)), from_array(self::rows(4)))),
            ]),
        );
    }

    public function test_bytes_follow_the_rows_and_the_columns(): void
    {
        $path = $this->path('rows.floe');
        self::flow()
            ->read(from_array(self::rows(100)))
            ->write(to_floe($path))
            ->run();
        $frame = self::flow()->read(from_floe($path));
        $bytes = static fn(DataFrame $frame): ?int => $frame->explain()->estimate()->size->estimate();

        self::assertSame(filesize($path), $bytes($frame));
        self::assertEqualsWithDelta(filesize($path) / 20, $bytes($frame->select('a')->limit(10)), 3);
    }

    private static function rows(int $count): array
    {
        return array_map(static fn(int $number): array => ['a' => $number, 'b' => -$number], range(1, $count));
    }
}
