<?php

declare(strict_types=1);

namespace Flow\Tests\Planning;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Planning\Logical\Format;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Planning\Optimizer\Rule\CombineSortAndLimit;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Tests\Frame\Fixtures\RecordingLoader;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_array;
use function Flow\Types\DSL\type_string;

final class OptimizerTest extends FlowTestCase
{
    public static function plans(): iterable
    {
        $pl = ref('country')->equals('PL');
        $big = ref('total')->greaterThan(1);
        $files = "Files: country = 'PL'";
        $identity = static fn($column) => ref($column)->call(static fn($value) => $value, type_string());

        yield 'limits combine' => [
            static fn($f) => $f->limit(3)->limit(2)->limit(5),
            ['#2 Limit', 'Limit: 2'],
            ['#3 Limit'],
        ];
        yield 'a page of a sort' => [
            static fn($f) => $f->sortBy('total')->offset(1)->limit(2),
            ['Top: 3', 'Skip: 1'],
            ['Sort'],
        ];
        yield 'offset and limit' => [
            static fn($f) => $f->rename('id', 'key')->offset(1)->offset(1)->limit(1),
            ['Offset: 2', 'Limit: 1; Offset'],
            ['Skip'],
        ];
        yield 'no offset past a filter' => [
            static fn($f) => $f->filter($big)->offset(1)->limit(1),
            ['Skip: 1'],
            ['Offset:', '.csv; Limit'],
        ];
        yield 'projection' => [static fn($f) => $f->filter($big)->select('country'), ['Columns: total, country'], []];
        yield 'projection through drop' => [
            static fn($f) => $f->withColumn('id', lit(0))->drop('total', 'year'),
            ['Columns: id, country'],
            [],
        ];
        yield 'partition filter' => [
            static fn($f) => $f->filter($pl)->limit(1),
            [$files, '.csv; Limit: 1'],
            ['Condition'],
        ];
        yield 'after another filter' => [
            static fn($f) => $f->filter($big)->filter($pl),
            [$files, 'Condition: total > 1]'],
            [],
        ];
        yield 'after a callback filter' => [
            static fn($f) => $f->filter($identity('id')->isNotNull())->filter($pl),
            [$files],
            [],
        ];
        yield 'one conjunct' => [static fn($f) => $f->filter($big->and($pl)), [$files, 'Condition: total > 1]'], []];
        yield 'two conjuncts' => [
            static fn($f) => $f->filter($pl->and(ref('year')->isNotNull())),
            ["{$files} AND year IS NOT NULL", 'Filter: year IS NOT NULL'],
            ['Condition'],
        ];
        yield 'renamed' => [
            static fn($f) => $f->rename('country', 'c')->filter(ref('c')->equals('PL')),
            [$files],
            ['Condition'],
        ];
        yield 'copied' => [
            static fn($f) => $f->withColumn('c', ref('country'))->sortBy('id')->filter(ref('c')->equals('PL')),
            [$files],
            [],
        ];
        yield 'aliased' => [
            static fn($f) => $f->select(ref('country')->as('year'))->filter(ref('year')->equals('PL')),
            [$files],
            [],
        ];
        yield 'converted' => [
            static fn($f) => $f->filter(ref('year')->equals(2024))->limit(1),
            ['Files: year = 2024', 'Filter: year = 2024'],
            ['Condition'],
        ];
        yield 'converted, after a guard' => [
            static fn($f) => $f->filter($big)->filter(ref('year')->equals(2024)),
            ['Files: year = 2024', 'Condition: year = 2024'],
            ['Filter: '],
        ];
        yield 'redefined' => [static fn($f) => $f->withColumn('country', lit('PL'))->filter($pl), [], ['Files']];
        yield 'a body column under its name' => [
            static fn($f) => $f->drop('country')->rename('id', 'country')->filter(ref('country')->equals(1)),
            [],
            ['Files'],
        ];
        yield 'mixed with a body column' => [static fn($f) => $f->filter($pl->or($big)), [], ['Files']];
        yield 'not deterministic' => [static fn($f) => $f->filter($identity('country')->equals('PL')), [], ['Files']];
        yield 'not past a callback column' => [
            static fn($f) => $f->withColumn('x', $identity('id'))->filter($pl),
            [],
            ['Files'],
        ];
        yield 'not past a limit' => [static fn($f) => $f->limit(2)->filter($pl), [], ['Files']];
        yield 'not past an offset' => [static fn($f) => $f->offset(2)->filter($pl), [], ['Files']];
        yield 'not past a write' => [
            static fn($f) => $f->write(new RecordingLoader())->filter($pl)->select('id')->limit(1),
            [],
            ['Files', 'Columns', '.csv; Limit'],
        ];
    }

    /** @dataProvider plans */
    #[DataProvider('plans')]
    public function test_a_rule_changes_the_plan_and_not_the_rows(callable $verbs, array $present, array $absent): void
    {
        $this->file('year=2023/country=DE/a.csv', "id,total\n1,5\n2,1\n");
        $this->file('year=2023/country=PL/a.csv', "id,total\n3,1\n");
        $this->file('year=2024/country=PL/a.csv', "id,total\n4,7\n5,2\n");
        $source = from_csv($this->path('year=*/country=*/*.csv'));
        $frame = $verbs(self::flow()->read($source));
        $plan = $frame->explain()->toString(format: Format::declarations);

        foreach ($present as $text) {
            self::assertStringContainsString($text, $plan);
        }

        foreach ($absent as $text) {
            self::assertStringNotContainsString($text, $plan);
        }

        self::assertSame(
            $verbs(data_frame(self::config()->optimizer(new Optimizer()))->read($source))->fetch()->toArray(),
            $frame->fetch()->toArray(),
        );
    }

    public function test_text_bounds_prune_a_date_partition(): void
    {
        $this->file('day=2024-01-01/a.csv', "id\n1\n");
        $this->file('day=2024-01-02/a.csv', "id\n2\n");
        $this->file('day=2024-03-01/a.csv', "id\n\"broken");
        $source = from_csv($this->path('day=*/*.csv'), schema: schema(int_schema('id'), date_schema('day')));

        self::assertSame(
            [2],
            self::flow()
                ->read($source)
                ->filter(ref('day')->between('2024-01-02', '2024-02-01'))
                ->fetch()
                ->reduceToArray('id'),
        );
    }

    public function test_a_condition_that_fails_on_a_path_fails_only_for_rows_that_reach_it(): void
    {
        $this->file('year=2024/a.csv', "id\n1\n");
        $this->file('year=unknown/a.csv', "id\n2\n");
        $frame = self::flow()->read(from_csv($this->path('year=*/*.csv')));
        $condition = ref('year')->equals(2024);

        self::assertSame(1, $frame->filter(ref('id')->equals(1))->filter($condition)->count());
        self::assertSame(1, $frame->filter(ref('year')->notEquals('unknown')->and($condition))->count());
        self::assertFails(EvaluationException::class, 'unknown', $frame->filter($condition)->count(...));
    }

    public function test_a_source_that_skips_by_statistics_gets_body_conjuncts_as_hints(): void
    {
        $source = new SkippingSource(from_csv($this->file('a.csv', "id,total\n1,1\n2,5\n3,6\n4,7\n")));
        $frame = self::flow()
            ->read($source)
            ->filter(ref('total')->greaterThan(1))
            ->select('id')
            ->offset(1)
            ->limit(1);

        self::assertSame([['id' => 3]], $frame->fetch()->toArray());
        self::assertStringContainsString(
            'Limit: 2; Filter: total > 1',
            $frame->explain()->toString(format: Format::declarations),
        );
        self::assertSame([null, 0], [$source->criteria->limit, $source->criteria->offset]);
        self::assertCount(1, $source->criteria->conjuncts);
    }

    public function test_count_reads_nothing_only_when_it_sits_on_an_exact_source(): void
    {
        [$exact, $rough, $filtered] = [new Numbers(5, exact: true), new Numbers(5), new Numbers(5, exact: true)];

        self::assertSame([5, 5], [self::flow()->read($exact)->count(), self::flow()->read($rough)->count()]);
        self::assertSame(4, self::flow()->read($filtered)->filter(ref('n')->greaterThan(0))->count());
        self::assertSame([0, 2, 2], [$exact->batchesGiven, $rough->batchesGiven, $filtered->batchesGiven]);
    }

    public function test_a_limit_of_none_after_a_sort_reads_only_for_a_write(): void
    {
        [$unread, $written] = [new Numbers(5), []];

        self::assertSame(0, self::flow()->read($unread)->sortBy('n')->limit(0)->count());
        self::assertSame(
            0,
            self::flow()
                ->read($unread)
                ->sortBy('n')
                ->offset(1)
                ->limit(0)
                ->count(),
        );
        self::assertSame(0, $unread->batchesGiven);
        self::assertSame(
            0,
            self::flow()
                ->read(new Numbers(5))
                ->write(to_array($written))
                ->sortBy('n')
                ->limit(0)
                ->count(),
        );
        self::assertCount(5, $written);
    }

    public function test_count_honours_what_was_pushed(): void
    {
        $this->file('k=a/a.csv', "id\n1\n2\n");
        $this->file('k=b/a.csv', "id\n3\n");
        $frame = self::flow()->read(from_csv($this->path('k=*/*.csv')));

        self::assertSame([3, 1, 2], [
            $frame->count(),
            $frame->filter(ref('k')->equals('b'))->count(),
            $frame->offset(1)->count(),
        ]);
    }

    public function test_rules_can_be_taken_out_and_put_in(): void
    {
        $plan = static fn(Optimizer $optimizer) => data_frame(self::config()->optimizer($optimizer))
            ->read(new Numbers(1))
            ->sortBy('n')
            ->limit(1)
            ->explain()
            ->toString();

        self::assertStringNotContainsString('TopN', $plan(Optimizer::default()->without(CombineSortAndLimit::class)));
        self::assertStringNotContainsString('TopN', $plan(Optimizer::default()->without(new CombineSortAndLimit())));
        self::assertStringContainsString('TopN', $plan((new Optimizer())->with(new CombineSortAndLimit())));
    }

    public function test_an_unknown_column_is_reported_against_all_columns(): void
    {
        $frame = self::flow()
            ->read(from_csv($this->file('a.csv', "id,total\n1,2\n")))
            ->groupBy('id')
            ->aggregate(sum('totl'));

        self::assertFails(SchemaDefinitionNotFoundException::class, ['"totl"', 'total'], $frame->run(...));
    }
}
