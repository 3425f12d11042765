<?php

declare(strict_types=1);

namespace Flow\Tests\Join;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotUniqueException;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Schema;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\compare_any;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\equal;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\identical;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\to_array;
use function Flow\Types\DSL\type_decimal;

final class JoinTest extends FlowTestCase
{
    public static function types(): iterable
    {
        $pairs = [[2, 'b', 'x'], [2, 'b', 'z'], [1, 'a', 'y']];
        $left = [[2, 'b', 'x'], [2, 'b', 'z'], [null, 'n', null], [1, 'a', 'y'], [3, 'c', null]];

        yield 'inner' => ['inner', 'id: integer?, l: string, r: string', $pairs];
        yield 'left' => ['left', 'id: integer?, l: string, r: string?', $left];
        yield 'right' => [
            'right',
            'l: string?, id: integer?, r: string',
            [['b', 2, 'x'], ['b', 2, 'z'], ['a', 1, 'y'], [null, 4, 'w'], [null, null, 'm']],
        ];
        yield 'full' => ['full', 'id: integer?, l: string?, r: string?', [...$left, [4, null, 'w'], [null, null, 'm']]];
        yield 'left_anti' => ['left_anti', 'id: integer?, l: string', [[null, 'n'], [3, 'c']]];
        yield 'left_semi' => ['left_semi', 'id: integer?, l: string', [[2, 'b'], [1, 'a']]];
    }

    /** @dataProvider types */
    #[DataProvider('types')]
    public function test_each_type_gives_its_rows_in_left_order(string $type, string $columns, array $rows): void
    {
        $joined = self::left()->join(self::right(), join_on(['id' => 'id']), $type);

        self::assertSame($columns, implode(', ', array_map(
            static fn($column) => (
                "{$column->name()}: {$column->type()->toString()}" . ($column->isNullable() ? '?' : '')
            ),
            $joined->schema()->all(),
        )));
        self::assertSame($rows, $joined->fetch()->toArray(withKeys: false));
        self::assertSame(count($rows), $joined->count());
    }

    public function test_a_prefix_goes_on_every_right_column(): void
    {
        $joined = self::left()
            ->join(dataFrame: self::right(), on: join_on(comparisons: ['id' => 'id'], join_prefix: 'r_'));

        self::assertSame(['id' => 2, 'l' => 'b', 'r_id' => 2, 'r_r' => 'x'], $joined->fetch(1)->toArray()[0]);
    }

    public function test_keys_of_different_names_both_stay(): void
    {
        $joined = self::left()->join(self::right()->rename('id', '2024'), join_on(['id' => '2024']), JoinType::inner);

        self::assertSame(['id', 'l', '2024', 'r'], $joined->fetch()->schema()->names());
    }

    public function test_mistakes_are_found_before_a_row_is_read(): void
    {
        $join = static fn(DataFrame $right, array $on) => self::left()->join($right, join_on($on))->schema(...);

        self::assertFails(
            SchemaDefinitionNotUniqueException::class,
            ['"l"', 'prefix'],
            $join(self::left(), ['id' => 'id']),
        );
        self::assertFails(SchemaDefinitionNotFoundException::class, '"idd"', $join(self::right(), ['id' => 'idd']));
        self::assertFails(InvalidArgumentException::class, 'boolean', $join(self::frame([['key' => true]]), [
            'id' => 'key',
        ]));
        self::assertFails(InvalidArgumentException::class, 'crossJoin()', static fn() => join_on([]));
        self::assertFails(InvalidArgumentException::class, 'got null', static fn() => join_on(['id' => null]));
        self::assertFails(
            InvalidArgumentException::class,
            ['"outer"', 'full'],
            static fn() => self::left()->join(self::right(), join_on(['id' => 'id']), 'outer'),
        );
    }

    public function test_equal_converts_where_identical_refuses(): void
    {
        $right = self::frame([['key' => 1.0], ['key' => 2.5]]);

        self::assertSame(
            [[1, 'a', 1.0]],
            self::left()
                ->join($right, join_on(equal('id', 'key')), 'inner')
                ->fetch()
                ->toArray(withKeys: false),
        );
        self::assertFails(
            InvalidArgumentException::class,
            ['id is integer', 'key is float', 'equal()'],
            self::left()->join($right, join_on(identical('id', 'key')), 'inner')->count(...),
        );
        self::assertSame(
            3,
            self::left()
                ->join(self::right(), join_on([identical(ref('id'), ref('id'))]), 'inner')
                ->count(),
        );
    }

    public function test_text_keys_are_not_rounded_to_match(): void
    {
        $texts = self::frame([['id' => '0.6'], ['id' => '4.0'], ['id' => '7.004']]);
        $integers = self::frame([['id' => 1], ['id' => 4]]);
        $decimals = self::frame([['id' => '7.00'], ['id' => '0.60']])->withColumn(
            'id',
            ref('id')->cast(type_decimal(4, 2)),
        );
        $ids = static fn($left, string $type) => $left
            ->join($texts, join_on(['id' => 'id']), $type)
            ->fetch()
            ->reduceToArray('id');

        self::assertSame([4], $ids($integers, 'inner'));
        self::assertSame(['0.60'], $ids($decimals, 'inner'));
        self::assertSame(['1', '4', '0.6', '7.004'], $ids($integers, 'full'));
    }

    public function test_decimals_match_across_scales(): void
    {
        $left = self::frame([['k' => '1.50'], ['k' => '2.00']], schema(decimal_schema('k', 5, 2)));
        $right = self::frame([['k' => '1.5000'], ['k' => '2.0001']], schema(decimal_schema('k', 9, 4)));

        self::assertSame(
            ['1.50'],
            $left
                ->join($right, join_on(['k' => 'k']), 'inner')
                ->fetch()
                ->reduceToArray('k'),
        );
        self::assertSame(
            ['1.5000', '2.0000', '2.0001'],
            $left
                ->join($right, join_on(['k' => 'k']), 'full')
                ->fetch()
                ->reduceToArray('k'),
        );
    }

    public function test_nan_matches_nan_and_the_zeros_match(): void
    {
        $left = self::frame([['k' => NAN], ['k' => -0.0], ['k' => INF]]);
        $right = self::frame([['k' => 0.0, 'r' => 'zero'], ['k' => NAN, 'r' => 'nan']]);

        self::assertSame(
            ['nan', 'zero', null],
            $left
                ->join($right, join_on(['k' => 'k']))
                ->fetch()
                ->reduceToArray('r'),
        );
    }

    public function test_several_keys_must_all_match_and_none_may_be_null(): void
    {
        $left = self::frame([['a' => 'a', 'b' => 'bc'], ['a' => '7', 'b' => ''], ['a' => 'a', 'b' => null]]);
        $right = self::frame([
            ['a' => 'ab', 'b' => 'c', 'r' => 1],
            ['a' => '07', 'b' => '', 'r' => 2],
            ['a' => '7', 'b' => '', 'r' => 3],
            ['a' => 'a', 'b' => null, 'r' => 4],
        ]);

        self::assertSame(
            [null, 3, null],
            $left
                ->join($right, join_on(['a' => 'a', 'b' => 'b']))
                ->fetch()
                ->reduceToArray('r'),
        );
    }

    public function test_compare_any_gives_a_pair_once_and_in_right_order(): void
    {
        $left = self::frame([['a' => 1, 'b' => 1], ['a' => 5, 'b' => null]]);
        $right = self::frame([
            ['x' => 0, 'y' => 1],
            ['x' => 1, 'y' => 1],
            ['x' => 1, 'y' => null],
            ['x' => 0, 'y' => null],
        ]);
        $on = join_on(compare_any(equal('a', 'x'), equal('b', 'y')));

        self::assertSame(
            [[1, 1, 0, 1], [1, 1, 1, 1], [1, 1, 1, null], [5, null, null, null]],
            $left->join($right, $on)->fetch()->toArray(withKeys: false),
        );
        self::assertSame([5], $left->join($right, $on, 'left_anti')->fetch()->reduceToArray('a'));
    }

    public function test_a_cross_join_gives_every_pair_in_batches_of_a_thousand(): void
    {
        $numbers = self::frame(array_map(static fn($n) => ['n' => $n], range(0, 49)));
        $joined = $numbers->crossJoin($numbers, 'other_');

        self::assertSame([1000, 1000, 500], array_map(count(...), iterator_to_array($joined->get(), false)));
        self::assertSame([['n' => 1, 'other_n' => 2]], $joined->offset(52)->fetch(1)->toArray());
        self::assertSame(2500, $joined->count());
        self::assertSame(0, $numbers->crossJoin($numbers->limit(0), 'other_')->count());
    }

    public function test_an_empty_side(): void
    {
        self::assertSame(
            [null, null, null, null],
            self::left()
                ->join(self::right()->limit(0), join_on(['id' => 'id']))
                ->fetch()
                ->reduceToArray('r'),
        );
        self::assertSame(
            [2, 1, 2, 4, null],
            self::left()
                ->limit(0)
                ->join(self::right(), join_on(['id' => 'id']), 'full')
                ->fetch()
                ->reduceToArray('id'),
        );
    }

    public function test_a_write_in_the_right_frame_gets_all_its_rows_and_columns(): void
    {
        $written = [];
        self::left()
            ->join(self::right()->write(to_array($written)), join_on(['id' => 'id']), 'inner')
            ->filter(ref('id')->equals(1))
            ->select('l')
            ->run();

        self::assertSame(self::right()->fetch()->toArray(), $written);
    }

    private static function left(): DataFrame
    {
        return self::frame(
            [['id' => 2, 'l' => 'b'], ['id' => null, 'l' => 'n'], ['id' => 1, 'l' => 'a'], ['id' => 3, 'l' => 'c']],
            schema(int_schema('id', true), str_schema('l')),
        );
    }

    private static function right(): DataFrame
    {
        return self::frame(
            [
                ['id' => 2, 'r' => 'x'],
                ['id' => 1, 'r' => 'y'],
                ['id' => 2, 'r' => 'z'],
                ['id' => 4, 'r' => 'w'],
                ['id' => null, 'r' => 'm'],
            ],
            schema(int_schema('id', true), str_schema('r')),
        );
    }

    private static function frame(array $rows, ?Schema $schema = null): DataFrame
    {
        return self::flow()->read(from_array($rows, $schema));
    }
}
