<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotUniqueException;
use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\Operators\Transformer\AddRowIndex\StartFrom;
use Flow\ETL\Planning\Logical\Format;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Values\Rows;
use Flow\Tests\Chain\Fixtures\BatchSizes;
use Flow\Tests\Chain\Fixtures\Mapper;
use Flow\Tests\Frame\Fixtures\Numbers;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\add_row_index;
use function Flow\ETL\DSL\concat;
use function Flow\ETL\DSL\constraint_unique;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\mask_columns;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\refs;
use function Flow\ETL\DSL\rename_map;
use function Flow\ETL\DSL\rename_replace;
use function Flow\ETL\DSL\rename_style;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\to_array;
use function Flow\ETL\DSL\with_column;

final class RowVerbsTest extends ChainTestCase
{
    public function test_until_stops_the_source_at_the_first_row_that_fails(): void
    {
        $source = new Numbers(100);

        self::assertSame([0, 1, 2, 3], self::column(self::flow()->read($source)->until(ref('n')->notEquals(4))));
        self::assertTrue($source->stopped);
        self::assertSame(2, $source->batchesGiven);
    }

    public function test_until_ends_at_null_and_ignores_errors_behind_the_end(): void
    {
        self::assertSame([], self::column(self::numbers(5)->until(lit(null))));
        self::assertSame([0], self::column(self::numbers(5)->until(self::failingAt(2)->greaterThan(-1))));
    }

    public function test_a_write_before_until_gets_every_row(): void
    {
        $all = [];

        self::assertSame([0, 1], self::column(self::numbers(10)->write(to_array($all))->until(ref('n')->notEquals(2))));
        self::assertCount(10, $all);
    }

    public function test_a_duplicate_follows_its_original(): void
    {
        $frame = self::numbers(4)
            ->duplicateRow(
                ref('n')->mod(2)->equals(1),
                with_column('n', ref('n')->multiply(-1)),
                with_column('note', concat('copy ', ref('n'))),
            );

        self::assertSame('n: integer, note: ?string', $frame->schema()->toString());
        self::assertSame(
            [[0, null], [1, null], [-1, 'copy -1'], [2, null], [3, null], [-3, 'copy -3']],
            $frame->fetch()->toArray(false),
        );
        self::assertSame([0, 0, 1, 1], self::column(self::numbers(2)->duplicateRow(true)));
    }

    public function test_a_failing_edit_names_the_row_of_the_original(): void
    {
        $frame = self::numbers(9)->duplicateRow(ref('n')->greaterThan(3), with_column('x', self::failingAt(5)));

        self::assertSame(5, self::assertFails(EvaluationException::class, 'Row 5', $frame->run(...))->rowIndex);
        self::assertSame([0, 1, 2, 3, 4, 4], self::column($frame->limit(6)));
    }

    public function test_expand_is_refused_where_it_cannot_work(): void
    {
        $expand = lit([true])->expand();

        self::assertFails(InvalidArgumentException::class, 'until()', self::numbers(1)->until($expand)->schema(...));
        self::assertFails(
            InvalidArgumentException::class,
            'duplicateRow()',
            self::numbers(1)->duplicateRow(true, with_column('x', $expand))->schema(...),
        );
    }

    public function test_rename_each_applies_its_strategies_in_turn(): void
    {
        $frame = self::flow()->read(from_array([['First Name' => 'a', 'userId' => 1, '2024' => 2]]));
        $renamed = $frame->renameEach(
            rename_style(StringStyles::SNAKE),
            rename_replace('user_', ''),
            rename_map([2024 => 'year', 'absent' => 'x']),
        );

        self::assertSame([['first_name' => 'a', 'id' => 1, 'year' => 2]], $renamed->fetch()->toArray());
        self::assertFails(
            SchemaDefinitionNotUniqueException::class,
            ['"First Name"', '"userId"'],
            $frame->renameEach(rename_map(['userId' => 'First Name']))->schema(...),
        );
    }

    public function test_filters_and_projections_pass_rename_each(): void
    {
        $this->file('day=1/a.csv', "id,other\n1,x\n");
        $this->file('day=2/a.csv', "id,other\n2,y\n");
        $frame = self::flow()
            ->read(from_csv($this->path('day=*/a.csv')))
            ->renameEach(rename_style(StringStyles::UPPER))
            ->filter(ref('DAY')->equals('2'))
            ->select('ID');

        self::assertSame([2], self::column($frame, 'ID'));
        self::assertStringContainsString("Files: day = '2'", $frame->explain()->toString());
        self::assertStringContainsString("Columns: id\n", $frame->explain()->toString());
    }

    public function test_void_runs_what_is_before_it_and_gives_no_rows(): void
    {
        $rows = [];
        $frame = self::numbers(5)->write(to_array($rows))->void();

        self::assertSame(0, $frame->count());
        self::assertCount(5, $rows);
        self::assertSame(['n'], $frame->schema()->names());
    }

    public function test_collect_refs_records_the_columns_when_the_frame_runs(): void
    {
        $references = refs('first');
        $frame = self::numbers(0)->withColumn('m', lit(1))->collectRefs($references)->drop('m');

        self::assertSame(['first'], $references->names());
        $frame->run();
        self::assertSame(['first', 'n', 'm'], $references->names());
    }

    public function test_add_row_index_starts_anew_in_each_run(): void
    {
        $frame = self::numbers(9)->filter(ref('n')->greaterThan(4))->with(add_row_index());

        self::assertSame([0, 1, 2, 3], self::column($frame, 'index'));
        self::assertSame([0, 1, 2, 3], self::column($frame, 'index'));
        self::assertSame([1, 2], self::column(self::numbers(2)->with(add_row_index('n', StartFrom::ONE))));
    }

    public function test_mask_columns_refuses_a_misspelt_name(): void
    {
        self::assertSame(['******'], self::column(self::numbers(1)->with(mask_columns(['n']))));
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            '"m"',
            self::numbers(1)->with(mask_columns(['m']))->run(...),
        );
    }

    public function test_a_transformer_may_drop_rows_but_not_break_its_schema(): void
    {
        self::assertSame([[2], [5]], self::batches(self::numbers(8)
            ->with(new Mapper(static fn(Rows $rows) => $rows->drop(2)))));
        self::assertFails(
            InvalidLogicException::class,
            ['Mapper::transform()', '"n"'],
            self::numbers(1)->with(new Mapper(static fn(Rows $rows) => $rows->select()))->run(...),
        );
    }

    public function test_explain_names_each_verb(): void
    {
        $plan = self::numbers(1)
            ->until(ref('n')->lessThan(5))
            ->batchSize(2)
            ->batchBy('n')
            ->collect()
            ->duplicateRow(true)
            ->renameEach()
            ->cache('kept')
            ->match(schema(int_schema('n')))
            ->constrain(constraint_unique('n'))
            ->collectRefs(refs())
            ->with(new BatchSizes())
            ->void()
            ->explain();

        self::assertSame(<<<'PLAN'
            #1 Read [Extractor: Numbers]
            #2 Until ← #1 Read [Until: n < 5]
            #3 Batch ← #2 Until [Batch size: 2]
            #4 BatchBy ← #3 Batch
            #5 Collect ← #4 BatchBy
            #6 DuplicateRow ← #5 Collect
            #7 RenameEach ← #6 DuplicateRow [Changes columns known only at run time]
            #8 Cache ← #7 RenameEach [Cache: kept]
            #9 Validate ← #8 Cache [Against: n: integer]
            #10 Constrain ← #9 Validate
            #11 CollectRefs ← #10 Constrain
            #12 Transform ← #11 CollectRefs [Changes columns known only at run time]
            #13 Discard ← #12 Transform

            PLAN, $plan->toString(format: Format::declarations));
        self::assertStringContainsString('Transformer: BatchSizes', $plan->toString(Stage::physical));
    }
}
