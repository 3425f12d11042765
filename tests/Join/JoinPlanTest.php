<?php

declare(strict_types=1);

namespace Flow\Tests\Join;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Planning\Logical\Format;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

final class JoinPlanTest extends FlowTestCase
{
    public static function pushes(): iterable
    {
        yield 'inner' => ['inner', ["year = '2024'"], ["country = 'PL'"]];
        yield 'left' => ['left', ["year = '2024'"], ["country = 'PL'"]];
        yield 'right' => ['right', ["year = '2024'"], ["country = 'PL'"]];
        yield 'full' => ['full', [], []];
    }

    /** @dataProvider pushes */
    #[DataProvider('pushes')]
    public function test_a_filter_moves_into_a_padded_side_only_if_it_drops_the_padding(
        string $type,
        array $left,
        array $right,
    ): void {
        $report = fn(ConfigBuilder $config) => $this->joined($type, $config)->filter(
            ref('year')->equals('2024')->and(ref('country')->equals('PL')),
        );

        self::assertSame([...$left, ...$right], self::lines($report(self::config()), 'Files'));
        self::assertSame(
            $report(self::config()->optimizer(new Optimizer()))->fetch()->toArray(),
            $report(self::config())->fetch()->toArray(),
        );
    }

    public function test_a_test_for_padding_stays_after_the_join(): void
    {
        self::assertSame(
            [30],
            $this->joined('left')->filter(ref('country')->isNull())->fetch()->reduceToArray('total'),
        );
    }

    public function test_a_filter_on_a_key_goes_to_both_sides(): void
    {
        self::assertSame(
            ['id = 1', 'id = 1'],
            self::lines($this->joined('left')->filter(ref('id')->equals(1)), 'Condition'),
        );
    }

    public function test_each_side_gets_what_an_or_implies_for_it(): void
    {
        $either = ref('year')
            ->equals('2024')
            ->and(ref('name')->equals('Ala'))
            ->or(ref('year')->equals('2025')->and(ref('country')->equals('DE')));

        self::assertSame(
            ["year = '2024' OR year = '2025'"],
            self::lines($this->joined('inner')->filter($either), 'Files'),
        );
        self::assertContains("name = 'Ala' OR country = 'DE'", self::lines(
            $this->joined('inner')->filter($either),
            'Condition',
        ));
        self::assertSame([10], $this->joined('inner')->filter($either)->fetch()->reduceToArray('total'));
    }

    public function test_an_or_over_partitions_and_cells_skips_files(): void
    {
        $either = ref('year')->equals('2024')->and(ref('total')->equals(20))->or(ref('year')->equals('2023'));
        $frame = $this->joined('left')->filter($either);

        self::assertSame(["year = '2024' OR year = '2023'"], self::lines($frame, 'Files'));
        self::assertSame([20], $frame->fetch()->reduceToArray('total'));
    }

    public function test_a_filter_on_the_keys_of_a_group_moves_ahead_of_it(): void
    {
        $frame = $this
            ->joined('inner')
            ->groupBy([ref('country')->as('land'), 'id'])
            ->aggregate(sum('total'))
            ->filter(ref('land')->equals('PL')->and(ref('total_sum')->greaterThan(5)));

        self::assertSame(["country = 'PL'"], self::lines($frame, 'Files'));
        self::assertSame(['total_sum > 5'], self::lines($frame, 'Condition'));
        self::assertSame([['land' => 'PL', 'id' => 1, 'total_sum' => 10]], $frame->fetch()->toArray());
    }

    public function test_a_filter_that_can_fail_never_meets_a_row_that_the_join_drops(): void
    {
        $joined = $this->joined('inner')->filter(lit(1)->divide(ref('total')->minus(30))->lessThan(0));

        self::assertSame([10, 20], $joined->fetch()->reduceToArray('total'));
    }

    public function test_each_source_reads_only_the_columns_that_are_used(): void
    {
        self::assertSame(
            ['id, total', 'id, name'],
            self::lines($this->joined('inner')->select('name', 'total'), 'Columns'),
        );
        self::assertSame(['id'], self::lines($this->joined('left_semi'), 'Columns'));
    }

    public function test_the_logical_plan_shows_both_sides(): void
    {
        self::assertSame(<<<'PLAN'
            #6 CrossJoin
            │  Type: cross
            │  Prefix: c_
            ├─ #4 Join
            │  │  Type: left
            │  │  On: id = id
            │  │  Prefix: r_
            │  ├─ #1 Read
            │  │     Extractor: ArrayExtractor
            │  └─ #3 Limit
            │     │  Limit: 1
            │     └─ #2 Read
            │           Extractor: ArrayExtractor
            └─ #5 Read
                  Extractor: ArrayExtractor

            PLAN, self::chained()->explain()->toString(Stage::unoptimized));
    }

    public function test_the_physical_plans_show_the_steps_of_the_right_side(): void
    {
        foreach ([Stage::physical, Stage::execution] as $stage) {
            $plan = self::chained()->explain()->toString($stage);
            preg_match_all('/Join: \w+|Right side: .*|Transformer: Limit/', $plan, $found);

            self::assertSame(
                [
                    'Join: CrossJoinProcessor',
                    'Right side: Pipeline #2',
                    'Join: HashJoinProcessor',
                    'Right side: Pipeline #0',
                    'Transformer: Limit',
                ],
                $found[0],
            );
        }
    }

    public function test_every_format_shows_every_node(): void
    {
        foreach (Format::cases() as $format) {
            preg_match_all('/#(\d)/', self::chained()->explain()->toString(format: $format), $found);

            self::assertEqualsCanonicalizing(range(1, 6), array_values(array_unique($found[1])), $format->name);
        }
    }

    private static function chained(): DataFrame
    {
        $frame = self::flow()->read(from_array([['id' => 1]]));

        return $frame->join($frame->limit(1), join_on(['id' => 'id'], 'r_'))->crossJoin($frame, 'c_');
    }

    private function joined(string $type, ?ConfigBuilder $config = null): DataFrame
    {
        $this->file('orders/year=2024/a.csv', "id,total\n1,10\n2,20\n");
        $this->file('orders/year=2025/a.csv', "id,total\n3,30\n");
        $this->file('people/country=PL/a.csv', "id,name\n1,Ala\n4,Ola\n");
        $this->file('people/country=DE/a.csv', "id,name\n2,Uwe\n");

        return data_frame($config ?? self::config())
            ->read(from_csv($this->path('orders/year=*/*.csv')))
            ->join(data_frame()->read(from_csv($this->path('people/country=*/*.csv'))), join_on(['id' => 'id']), $type);
    }

    /** @return list<string> what follows the label in the optimized plan, left side first */
    private static function lines(DataFrame $frame, string $label): array
    {
        preg_match_all("/ {$label}: (.*)/", $frame->explain()->toString(), $found);

        return $found[1];
    }
}
