<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\ConstraintViolationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Values\Rows;
use Flow\Tests\Parity\User\SameRightSide;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\DSL\compare_any;
use function Flow\ETL\DSL\constraint_sorted_by;
use function Flow\ETL\DSL\constraint_unique;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\discover_pivot_values;
use function Flow\ETL\DSL\equal;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_number;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\structure;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\window;
use function Flow\ETL\DSL\with_column;

final class PathsTest extends FlowTestCase
{
    public function test_a_path_stands_wherever_an_expression_does(): void
    {
        $events = $this->events();

        self::assertSame(
            [
                ['props.sku' => 'B', 'city' => null, 'tags.0' => null],
                ['props.sku' => 'A', 'city' => 'Lyon', 'tags.0' => 'y'],
            ],
            $events
                ->filter(ref('props.qty')->greaterThan(1))
                ->sortBy(ref('props.sku')->desc())
                ->select('props.sku', ref('props.to.city')->as('city'), 'tags.0')
                ->fetch()
                ->toArray(),
        );
        self::assertSame(
            [['props.sku' => 'A', 'props.qty_sum' => 4], ['props.sku' => 'B', 'props.qty_sum' => 2]],
            $events->groupBy('props.sku')->aggregate(sum('props.qty'))->fetch()->toArray(),
        );
        self::assertSame(
            [['A' => 2, 'B' => 1]],
            $events
                ->groupBy([])
                ->pivot(ref('props.sku'), discover_pivot_values())
                ->aggregate(count())
                ->fetch()
                ->toArray(),
        );
        self::assertSame(
            [1, 2],
            $events
                ->filter(row_number()->over(window()->partitionBy('props.sku')->orderBy('props.qty'))->equals(1))
                ->fetch()
                ->reduceToArray('id'),
        );
        self::assertSame(1, $events->until(ref('props.sku')->equals('A'))->count());
    }

    public function test_only_the_column_of_the_path_is_read(): void
    {
        self::assertStringContainsString(
            "Columns: props\n",
            $this->events()->select('props.sku')->explain()->toString(),
        );
    }

    public function test_a_column_wins_over_a_path_and_a_long_name_over_a_short_one(): void
    {
        $frame = self::flow()
            ->read(from_array([['a' => ['b' => ['c' => 1], 'd' => 'x'], 'a.b' => ['c' => 2], 'a.d' => 'y']]));

        self::assertSame([['a.b.c' => 2, 'a.d' => 'y']], $frame->select('a.b.c', 'a.d')->fetch()->toArray());
    }

    public function test_a_key_that_json_lacks_is_null_and_does_not_exist(): void
    {
        $frame = self::flow()
            ->read(from_array([['props' => ['qty' => 2]], ['props' => ['x' => 1]]], schema(json_schema('props'))));

        self::assertSame(
            [['qty' => 2, 'has' => true, 'never' => false], ['qty' => null, 'has' => false, 'never' => false]],
            $frame
                ->select(
                    ref('props.qty')->as('qty'),
                    ref('props.qty')->exists()->as('has'),
                    ref('no.qty')->exists()->as('never'),
                )
                ->fetch()
                ->toArray(),
        );
    }

    public function test_a_mistyped_path_gets_a_suggestion(): void
    {
        foreach ([
            'props.sky' => 'props.sku',
            'prop.sku' => 'props.sku',
            'props.to.cty' => 'props.to.city',
            'tags.x' => 'tags',
        ] as $typo => $meant) {
            self::assertFails(
                SchemaDefinitionNotFoundException::class,
                ["column \"{$typo}\" not found", "\"{$meant}\"?"],
                fn() => $this->events()->withColumn('x', ref($typo))->schema(),
            );
        }

        self::assertSame(
            [null, null, null],
            $this->events()->select(ref('props.?sky')->as('x'))->fetch()->reduceToArray('x'),
        );
    }

    public function test_duplicates_go_by_a_path_or_an_expression(): void
    {
        $events = $this->events();
        $rows = $events->toArray();

        self::assertSame([$rows[0], $rows[1]], $events->dropDuplicates('props.sku')->toArray());
        self::assertSame([$rows[1], $rows[2]], $events->dropDuplicates('props.sku', keep: 'last')->toArray());
        self::assertSame([$rows[0], $rows[1]], $events->dropDuplicates(ref('id')->mod(2))->toArray());
    }

    public function test_unpivot_takes_paths_and_expressions(): void
    {
        $cells = $this
            ->events()
            ->limit(1)
            ->unpivot(['props.qty', ref('id')->plus(5)->as('later')]);

        self::assertSame(['id', 'props', 'tags', 'name', 'value'], $cells->schema()->names());
        self::assertSame(
            [['name' => 'props.qty', 'value' => 1], ['name' => 'later', 'value' => 6]],
            $cells->select('name', 'value')->toArray(),
        );
    }

    public function test_the_keys_of_a_join_may_be_paths(): void
    {
        $events = $this->events();
        $prices = self::flow()
            ->read(from_array([
                ['sku' => 'A', 'from' => 1, 'price' => 10],
                ['sku' => 'A', 'from' => 3, 'price' => 11],
                ['sku' => 'C', 'from' => 1, 'price' => 12],
            ]));
        $full = $events->join($prices, ['props.sku' => 'sku'], 'full');
        $turned = $prices->join(
            $events,
            join_on(compare_any(equal('sku', 'props.sku'), equal('price', 'id')), 'e_'),
            'inner',
        );
        $itself = $events->join($events, 'props.sku', suffix: '2');
        $asOf = $events->joinAsOf($prices, on: ['props.qty' => 'from'], by: ['props.sku' => 'sku']);

        self::assertSame(['id', 'props', 'tags', 'sku', 'from', 'price'], $full->schema()->names());
        self::assertSame([10, 11, null, 10, 11, 12], $full->fetch()->reduceToArray('price'));
        self::assertSame(['sku', 'from', 'price', 'e_id', 'e_props', 'e_tags'], $turned->schema()->names());
        self::assertSame([1, 3, 1, 3], $turned->fetch()->reduceToArray('e_id'));
        self::assertSame(['id', 'props', 'tags', 'id2', 'props2', 'tags2'], $itself->schema()->names());
        self::assertSame([1, 3, 2, 1, 3], $itself->fetch()->reduceToArray('id2'));
        self::assertSame([10, null, 11], $asOf->fetch()->reduceToArray('price'));
        self::assertSame(
            [$events->toArray()[1]],
            $events->join($prices, ['props.sku' => 'sku'], 'left_anti')->toArray(),
        );
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            '"props.sku"?',
            $events->join($prices, ['props.sky' => 'sku'])->schema(...),
        );
        self::assertFails(
            ConstraintViolationException::class,
            'line 2',
            $asOf->dropDuplicates('props.sku')->check(['no price' => ref('price')->isNotNull()])->run(...),
        );
    }

    public function test_batches_are_cut_by_paths(): void
    {
        $batches = static fn(DataFrame $frame): array => array_map(
            static fn(Rows $rows): array => [$rows->schema()->count(), array_column($rows->toArray(), 'id')],
            iterator_to_array($frame->get(), false),
        );

        self::assertSame([[3, [1, 3]], [3, [2]]], $batches($this->events()->repartition('props.sku')));
        self::assertSame(
            [[3, [1, 3]], [3, [2]]],
            $batches($this->events()->sortBy('props.sku')->batchBy(ref('props.sku'))),
        );
    }

    public function test_a_copy_of_a_row_reads_paths_into_the_row_and_into_earlier_edits(): void
    {
        self::assertSame(
            [[1, null], [2, null], [2, 2], [3, null]],
            array_map(
                array_values(...),
                $this
                    ->events()
                    ->duplicateRow(
                        ref('props.sku')->equals('B'),
                        with_column('box', structure(['n' => ref('props.qty')])),
                        with_column('n', ref('box.n')),
                    )
                    ->select('id', 'n')
                    ->toArray(),
            ),
        );
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            '"props.sku"?',
            $this->events()->duplicateRow(ref('props.sky')->equals('B'))->schema(...),
        );
    }

    public function test_constraints_go_by_paths(): void
    {
        $events = $this->events();

        self::assertSame(
            $events->toArray(),
            $events
                ->constrain(constraint_unique('props.sku', 'props.qty'), constraint_sorted_by('props.qty'))
                ->toArray(),
        );
        self::assertFails(
            ConstraintViolationException::class,
            ['unique on props.sku', 'props.sku = "A"'],
            $events->constrain(constraint_unique('id'), constraint_unique('props.sku'))->run(...),
        );
        self::assertFails(
            ConstraintViolationException::class,
            'sorted by props.qty',
            $events->constrain(
                constraint_unique('props.sku'),
                constraint_sorted_by(ref('props.qty')->desc()),
            )->run(...),
        );
    }

    public function test_diff_and_join_each_match_by_paths(): void
    {
        $events = $this->events();
        $prices = new SameRightSide(from_array([['item' => ['sku' => 'A'], 'price' => 5]]));

        self::assertSame(
            [
                ['props.qty' => 1, 'change' => 'changed', 'columns' => 'id'],
                ['props.qty' => 2, 'change' => 'changed', 'columns' => 'id'],
                ['props.qty' => 3, 'change' => 'removed', 'columns' => null],
            ],
            $events
                ->diff($events->head(2)->withColumn('id', ref('id')->plus(1)), on: 'props.qty')
                ->select('props.qty', 'change', 'columns')
                ->toArray(),
        );

        $rows = $events->joinEach($prices, ['props.sku' => 'item.sku'])->toArray();

        self::assertSame(['id', 'props', 'tags', 'item', 'price'], array_keys($rows[0]));
        self::assertSame([5, null, 5], array_column($rows, 'price'));
    }

    public function test_drop_does_not_pass_over_a_path(): void
    {
        $events = $this->events();

        self::assertFails(
            InvalidArgumentException::class,
            'a path into "props"',
            $events->drop('props.sku')->schema(...),
        );
        self::assertSame(['id', 'props', 'tags'], $events->drop('?props.sku', 'props.other', 'a.b')->schema()->names());
        self::assertSame(['id', 'tags'], $events->drop('props', 'props.sku')->schema()->names());
    }

    private function events(): DataFrame
    {
        return self::flow()->read(from_json_lines($this->file('events.jsonl', <<<'JSON'
            {"id":1,"props":{"sku":"A","qty":1,"to":{"city":"Bonn"}},"tags":["x"]}
            {"id":2,"props":{"sku":"B","qty":2},"tags":[]}
            {"id":3,"props":{"sku":"A","qty":3,"to":{"city":"Lyon"}},"tags":["y","z"]}
            JSON)));
    }
}
