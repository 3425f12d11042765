<?php

declare(strict_types=1);

namespace Flow\Tests\Planning;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Runtime\Metrics\SourceStatistics;
use Flow\ETL\Values\Rows;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\analyze;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;
use function Flow\Types\DSL\type_integer;

final class UnionTest extends FlowTestCase
{
    public function test_a_filter_prunes_both_datasets_and_the_whole_query_is_native(): void
    {
        $frame = $this
            ->sales()
            ->filter(ref('year')->equals('2024')->and(ref('units')->greaterThan(1)))
            ->groupBy('item')
            ->aggregate(sum(ref('units')))
            ->write(to_csv($this->path('totals.csv')));
        $frame->run();

        self::assertStringEqualsFile($this->path('totals.csv'), "item,units_sum\nink,12\npad,9\n");
        self::assertSame(2, substr_count($frame->explain()->toString(), "Files: year = '2024'"));
        self::assertStringMatchesFormat(
            "%AColumns: item, units\n%AColumns: units, item\n%A",
            $frame->explain()->toString(),
        );
        self::assertSame(!self::backend()->isNative(), str_contains(
            $frame->explain()->toString(Stage::execution),
            'in PHP',
        ));
    }

    public function test_a_condition_that_can_fail_prunes_too(): void
    {
        $frame = $this->sales()->filter(ref('year')->cast(type_integer())->greaterThan(2023));

        self::assertSame([5, 1, 7, 9], $frame->fetch()->reduceToArray('units'));
    }

    public function test_a_filter_reaches_a_union_within_a_union_on_the_right_of_a_join(): void
    {
        $right = self::flow()->read(from_all(from_all($this->shop(), $this->web()), $this->shop()));
        $frame = self::flow()
            ->read(from_array([['item' => 'ink']]))
            ->join($right, join_on(['item' => 'item']), 'inner')
            ->filter(ref('year')->equals('2024'));

        self::assertSame([5, 7, 5], $frame->fetch()->reduceToArray('units'));
    }

    public function test_a_column_that_one_source_lacks_is_null_there(): void
    {
        $frame = $this->sales()->filter(ref('year')->equals('2024'));

        self::assertSame([7, 9], $frame->filter(ref('till')->isNull())->fetch()->reduceToArray('units'));
        self::assertSame(['A', 'B', null, null], $frame->select('till')->fetch()->reduceToArray('till'));
        self::assertSame(4, $frame->count());
    }

    public function test_a_limit_reaches_each_source(): void
    {
        $frame = $this->sales()->filter(ref('year')->equals('2024'))->offset(1)->limit(2);

        self::assertSame([1, 7], $frame->fetch()->reduceToArray('units'));
        self::assertStringMatchesFormat(
            '%AExtractor: CSVExtractor%ALimit: 3%AExtractor: CSVExtractor%ALimit: 3%A',
            $frame->explain()->toString(Stage::physical),
        );
    }

    public function test_a_condition_sees_the_united_type(): void
    {
        $source = from_all(from_array([['code' => 7], ['code' => 8]]), from_array([['code' => '07'], ['code' => 'x']]));

        foreach ([Optimizer::default(), new Optimizer()] as $optimizer) {
            $frame = data_frame(self::config()->optimizer($optimizer))->read($source);

            self::assertSame(['07'], $frame->filter(ref('code')->equals('07'))->fetch()->reduceToArray('code'));
        }
    }

    public function test_an_integer_that_no_float_holds_is_refused_under_a_projection(): void
    {
        $frame = self::flow()
            ->read(from_all(
                from_csv($this->file('a.csv', "size,note\n0.5,x\n")),
                from_csv($this->file('b.csv', "note,size\ny,9007199254740993\n")),
            ))
            ->select('size');

        self::assertFails(ColumnMismatchException::class, ['source 2 of from_all()', '"size"'], $frame->run(...));
    }

    public function test_a_declared_schema_gives_the_columns(): void
    {
        $declared = schema(float_schema('units'), str_schema('year'));
        $frame = self::flow()->read(from_all($this->shop(), $this->web())->withSchema($declared));

        self::assertSame(
            [5.0, 1.0, 7.0, 9.0],
            $frame->filter(ref('year')->equals('2024'))->fetch()->reduceToArray('units'),
        );
    }

    public function test_an_error_counts_the_rows_of_all_sources(): void
    {
        $frame = self::flow()
            ->read(from_all(from_array([['n' => 1], ['n' => 2]]), from_array([['n' => 0]])))
            ->filter(lit(4)->mod(ref('n'))->equals(0));

        self::assertSame(2, self::assertFails(EvaluationException::class, [], $frame->run(...))->rowIndex);
    }

    public function test_each_source_keeps_its_batch_size_and_its_line_in_the_report(): void
    {
        $path = $this->file('n.csv', "n\n1\n2\n3\n4\n5\n");
        $frame = self::flow()->read(from_all(from_csv($path)->withBatchSize(2), from_csv($path)->withBatchSize(4)));

        self::assertSame([2, 2, 1, 4, 1], array_map(static fn(Rows $rows): int => $rows->count(), [...$frame->get()]));
        self::assertSame(
            [5, 5],
            array_map(
                static fn(SourceStatistics $source): int => $source->rows,
                $frame->run(analyze()->withSourceStatistics())->sources(),
            ),
        );
    }

    private function sales(): DataFrame
    {
        return self::flow()->read(from_all($this->shop(), $this->web()));
    }

    /** Reading the year 2023 of either dataset would throw. */
    private function shop(): Extractor
    {
        $this->file('shop/year=2023/a.csv', "item,units,till\nink,many,A\n");
        $this->file('shop/year=2024/a.csv', "item,units,till\nink,5,A\npad,1,B\n");

        return from_csv($this->path('shop/*/*.csv'))
            ->withSchema(schema(str_schema('item'), int_schema('units'), str_schema('till')));
    }

    private function web(): Extractor
    {
        $this->file('web/year=2023/a.csv', "units,item\nfew,pad\n");
        $this->file('web/year=2024/a.csv', "units,item\n7,ink\n9,pad\n");

        return from_csv($this->path('web/*/*.csv'))->withSchema(schema(int_schema('units'), str_schema('item')));
    }
}
