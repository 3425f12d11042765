<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Planning\Optimizer\Rule\CombineWindowAndFilter;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\dense_rank;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\rank;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_number;
use function Flow\ETL\DSL\window;

final class FirstPlacesTest extends FlowTestCase
{
    public static function scores(): iterable
    {
        yield 'scattered' => [static fn($id) => ($id * 7919) % 1009];
        yield 'each better than the last' => [static fn($id) => $id];
        yield 'ties and nulls' => [static fn($id) => ($id % 13) === 0 ? null : ($id * $id) % 7];
        yield 'floats' => [static fn($id) => [0.0, -0.0, -1.5, INF, 1.0e-9 * $id][$id % 5]];
        yield 'texts that differ late' => [static fn($id) => str_repeat('x', 11 + ($id % 5)) . (($id * 31) % 17)];
    }

    /** @dataProvider scores */
    #[DataProvider('scores')]
    public function test_the_rule_keeps_rows_and_their_order(callable $score): void
    {
        $rows = array_map(
            static fn($id) => ['id' => $id, 'team' => ($id * $id) % 43, 'score' => $score($id)],
            range(1, 1500),
        );
        $teams = window()->partitionBy('team');
        $rankings = [
            row_number()->over($teams->orderBy(ref('score')->desc())),
            rank()->over($teams->orderBy('score')),
            dense_rank()->over($teams->orderBy(ref('score')->desc())),
            row_number()->over(window()->orderBy('score', ref('id')->desc())),
        ];

        foreach ($rankings as $ranking) {
            [$expected, $actual] = array_map(
                static fn($optimizer) => data_frame(self::config()->threads(2)->morselRows(16)->optimizer($optimizer))
                    ->read(from_array($rows))
                    ->withColumn('place', $ranking)
                    ->filter(ref('place')->lessThanEqual(3))
                    ->select('id', 'place')
                    ->fetch()
                    ->toArray(),
                [Optimizer::default()->without(CombineWindowAndFilter::class), Optimizer::default()],
            );

            self::assertNotSame([], $expected);
            self::assertSame($expected, $actual);
        }
    }

    public function test_the_first_partition_stays_first_although_its_first_row_has_no_place(): void
    {
        $best = self::placed(row_number(), ref('place')->equals(1))->fetch()->reduceToArray('id');

        self::assertSame([3, 2], $best);
    }

    public static function filters(): iterable
    {
        $place = ref('place');

        yield 'at most' => [rank(), $place->lessThanEqual(3), 3];
        yield 'less than' => [row_number(), $place->lessThan(3), 2];
        yield 'turned round' => [dense_rank(), lit(4)->greaterThan($place), 3];
        yield 'the tighter of two' => [rank(), $place->lessThan(9)->and($place->equals(2)), 2];
        yield 'later places' => [rank(), $place->greaterThan(1), null];
        yield 'one of two' => [rank(), $place->equals(1)->or(ref('id')->equals(1)), null];
        yield 'another column' => [rank(), ref('id')->lessThan(3), null];
        yield 'no ranking' => [lag('id'), $place->lessThan(3), null];
        yield 'a test that can fail' => [rank(), lit(1)->divide(ref('id'))->lessThan(1)->and($place->equals(1)), null];
    }

    /** @dataProvider filters */
    #[DataProvider('filters')]
    public function test_explain_shows_the_places(WindowFunction $function, ScalarFunction $filter, ?int $places): void
    {
        preg_match('/Top: (\d+) of each partition/', self::placed($function, $filter)->explain()->toString(), $match);

        self::assertSame($places, isset($match[1]) ? (int) $match[1] : null);
    }

    private static function placed(WindowFunction $function, ScalarFunction $filter): DataFrame
    {
        return self::flow()
            ->read(from_array([
                ['id' => 1, 'team' => 'red'],
                ['id' => 2, 'team' => 'blue'],
                ['id' => 3, 'team' => 'red'],
            ]))
            ->withColumn('place', $function->over(window()->partitionBy('team')->orderBy(ref('id')->desc())))
            ->filter($filter);
    }
}
