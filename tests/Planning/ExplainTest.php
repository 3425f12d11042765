<?php

declare(strict_types=1);

namespace Flow\Tests\Planning;

use DateTimeImmutable;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Planning\Logical\Format;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\NullsOrder;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Tests\Frame\Fixtures\RecordingLoader;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_output;
use function Flow\Types\DSL\type_boolean;

final class ExplainTest extends FlowTestCase
{
    public function test_the_plan_as_written_needs_no_file(): void
    {
        $this->assertPlan(<<<'PLAN'
            #6 Write
            │  Loader: CSVLoader
            └─ #5 Limit
               │  Limit: 10
               └─ #4 Sort
                  │  Sort by: total_sum desc
                  └─ #3 Aggregate
                     │  Group by: country
                     │  Changes columns known only at run time
                     └─ #2 Filter
                        │  Condition: country = 'PL'
                        └─ #1 Read
                              Extractor: CSVExtractor
                              Source: file:///data/orders.csv
            PLAN, self::report('/data/orders.csv')->explain(Trigger::run)->toString(Stage::unoptimized));
    }

    public function test_the_optimized_plan(): void
    {
        $this->assertPlan(<<<'PLAN'
            #5 Write
            │  Loader: CSVLoader
            └─ #4 TopN
               │  Top: 10
               └─ #3 Aggregate
                  │  Group by: country
                  │  Changes columns known only at run time
                  └─ #2 Filter
                     │  Condition: country = 'PL'
                     └─ #1 Read
                           Extractor: CSVExtractor
                           Source: file:///data/orders.csv
                           Columns: country, total
            PLAN, self::report($this->orders())->explain()->toString());
    }

    public function test_the_physical_plan(): void
    {
        $this->assertPlan(<<<'PLAN'
            Physical plan
            │  Columns: country, total_sum
            └─ Pipeline #2
               │  Loader: CSVLoader
               └─ Pipeline #1
                  │  Processor: TopNProcessor
                  │     Top: 10
                  │     Sort by: total_sum desc
                  └─ Pipeline #0
                        Extractor: CSVExtractor
                           Statistics: rows exact 4 · size exact 49 B
                           Columns: country, total
                        Transformer: ScalarFunctionFilterTransformer
                        Transformer: PruneColumnsTransformer
                        Processor: GroupByAggregationProcessor
                           Group by: country
                           Aggregations: Sum
                           Memory: 1000 MB
                           Storage: FilesystemRowsStorage
                           Batch: 1000
            PLAN, self::report($this->orders())->explain()->toString(Stage::physical));
    }

    public function test_a_limit_in_the_source(): void
    {
        $this->assertPlan(<<<'PLAN'
            #3 Result
            │  Rows this plan hands out: to the trigger, or to the node reading it
            └─ #2 Limit
               │  Limit: 2
               └─ #1 Read
                     Extractor: CSVExtractor
                     Source: file:///data/orders.csv
                     Limit: 2
            PLAN, self::flow()->read(from_csv($this->orders()))->limit(2)->explain(Trigger::rows)->toString());
    }

    public function test_a_partition_filter_in_the_source(): void
    {
        $this->file('output/date=2024-01-01/department=sales/a.csv', "amount\n1\n");
        $frame = self::flow()
            ->read(from_csv($this->path('output/date=*/department=*/*.csv')))
            ->filter(ref('date')->greaterThanEqual(lit('2024-01-01')))
            ->limit(10)
            ->write(to_output());

        $this->assertPlan(<<<'PLAN'
            #3 Write
            │  Loader: StreamLoader
            └─ #2 Limit
               │  Limit: 10
               └─ #1 Read
                     Extractor: CSVExtractor
                     Source: file:///output/date=*/department=*/*.csv
                     Limit: 10
                     Files: date >= '2024-01-01'
                     Filter: date >= '2024-01-01'
            PLAN, $frame->explain()->toString());
    }

    public function test_several_consumers_in_every_format(): void
    {
        $plan = self::flow()->read(new Numbers(1))->write(new RecordingLoader())->offset(1)->explain();

        $this->assertPlan(<<<'PLAN'
            Outputs
            ├─ #2 Write
            │  │  Loader: RecordingLoader
            │  └─ #1 Read
            │        Extractor: Numbers
            └─ #3 Offset
               │  Skip: 1
               └─ #1 Read (shared)
            PLAN, $plan->toString());
        $this->assertPlan(<<<'PLAN'
            #1 Read
            │  Extractor: Numbers
            ├─ #2 Write
            │     Loader: RecordingLoader
            └─ #3 Offset
                  Skip: 1
            PLAN, $plan->toString(format: Format::flow));
        $this->assertPlan(<<<'PLAN'
            ┌─────────┐
            │ Outputs │
            └─┬───────┘
              ├───────────────────────────┐
            ┌─┴───────────────────────┐ ┌─┴─────────┐
            │ #2 Write                │ │ #3 Offset │
            │ Loader: RecordingLoader │ │ Skip: 1   │
            └─┬───────────────────────┘ └─┬─────────┘
              │                           │
            ┌─┴──────────────────┐      ┌─┴────────────────┐
            │ #1 Read            │      │ #1 Read (shared) │
            │ Extractor: Numbers │      └──────────────────┘
            └────────────────────┘
            PLAN, $plan->toString(format: Format::boxes));
        $this->assertPlan(<<<'PLAN'
            #1 Read [Extractor: Numbers]
            #2 Write ← #1 Read [Loader: RecordingLoader]
            #3 Offset ← #1 Read [Skip: 1]
            Outputs ← #2 Write, #3 Offset
            PLAN, $plan->toString(format: Format::declarations));
    }

    public function test_the_execution_stage_says_where_each_step_runs(): void
    {
        $frame = data_frame(config_builder()->backend(new PhpBackend()))->read(new Numbers(1))->offset(1);

        $this->assertPlan(<<<'PLAN'
            Execution plan
            │  Columns: n
            └─ Pipeline #0
                  Extractor: Numbers
                     Runs: in PHP (the backend is PhpBackend)
                  Transformer: OffsetTransformer
                     Runs: in PHP (the backend is PhpBackend)
            PLAN, $frame->explain()->toString(Stage::execution));
    }

    public static function lines(): iterable
    {
        $a = ref('a');

        yield [static fn($f) => $f->select('a', ref('b')->as('c')), 'Keeps only: a, b as c'];
        yield [static fn($f) => $f->drop('a', 'b'), 'Drops: a, b'];
        yield [static fn($f) => $f->rename('a', 'b'), 'Rename: a → b'];
        yield [
            static fn($f) => $f->sortBy(['a', ref('b')->desc(NullsOrder::FIRST)]),
            'Sort by: a asc, b desc nulls first',
        ];
        yield [static fn($f) => $f->aggregate([sum('a')]), 'Group by: every row'];
        yield [
            static fn($f) => $f->withColumn('x', $a->plus(1)->multiply(2.0)->cast('int')),
            'Column: x = Cast((a + 1) * 2.0, integer)',
        ];
        yield [
            static fn($f) => $f->filter($a->isNull()->or($a->isIn([1, null]))->andNot($a->startsWith("it's"))),
            "Condition: (a IS NULL OR a IN (1, NULL)) AND NOT (a STARTS WITH 'it''s')",
        ];
        yield [
            static fn($f) => $f->filter($a->between(
                new DateTimeImmutable('2024-01-01 UTC'),
                new DateTimeImmutable('2024-01-01 12:00 UTC'),
            )),
            "Condition: a BETWEEN '2024-01-01' AND '2024-01-01T12:00:00+00:00'",
        ];
        yield [static fn($f) => $f->filter($a->call(trim(...), type_boolean())), 'Condition: Call(a)'];
    }

    /** @dataProvider lines */
    #[DataProvider('lines')]
    public function test_verbs_and_expressions_print(callable $verb, string $line): void
    {
        self::assertStringContainsString(
            "  {$line}\n",
            $verb(self::flow()->read(new Numbers(1)))->explain()->toString(Stage::unoptimized),
        );
    }

    private static function report(string $path): DataFrame
    {
        return data_frame(self::config()->maxMemory('1G'))
            ->read(from_csv($path))
            ->filter(ref('country')->equals('PL'))
            ->groupBy('country')
            ->aggregate(sum(ref('total')))
            ->sortBy(ref('total_sum')->desc())
            ->limit(10)
            ->write(to_csv(dirname($path) . '/out.csv')->saveMode(overwrite()));
    }

    private function orders(): string
    {
        return $this->file('data/orders.csv', "id,country,total\n1,PL,10\n2,DE,20\n3,PL,30\n4,US,40\n");
    }

    private function assertPlan(string $expected, string $actual): void
    {
        self::assertSame("{$expected}\n", str_replace($this->path(), '', $actual));
    }
}
