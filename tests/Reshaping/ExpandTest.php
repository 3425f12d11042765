<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\ArrayExpand\ArrayExpand;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Planning\Optimizer\Rule\PushProjectionIntoExpand;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\array_expand;
use function Flow\ETL\DSL\array_unpack;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\list_schema;
use function Flow\ETL\DSL\map_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\structure;
use function Flow\ETL\DSL\window;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_string;

final class ExpandTest extends FlowTestCase
{
    public function test_each_element_gives_a_row_and_an_empty_list_none(): void
    {
        $rows = self::orders()->withColumn('tags', ref('tags')->expand())->drop('counts')->fetch();

        self::assertSame(
            [['tags' => 'a', 'id' => 1], ['tags' => 'b', 'id' => 1], ['tags' => 'c', 'id' => 4]],
            $rows->toArray(),
        );
    }

    public function test_keys_and_pairs_expand_too(): void
    {
        $expand = static fn(ArrayExpand $mode) => self::flow()
            ->read(from_array([['map' => [
                'x' => 1,
                '7' => 2,
            ]]], schema(map_schema('map', type_map(type_string(), type_integer())))))
            ->withColumn('item', array_expand(ref('map'), $mode))
            ->fetch()
            ->reduceToArray('item');

        self::assertSame([1, 2], $expand(ArrayExpand::VALUES));
        self::assertSame(['x', '7'], $expand(ArrayExpand::KEYS));
        self::assertSame([['x' => 1], [7 => 2]], $expand(ArrayExpand::BOTH));
    }

    public function test_several_in_one_expression_are_zipped_and_padded(): void
    {
        $pair = structure([
            'id' => ref('id'),
            'tag' => ref('tags')->expand(),
            'count' => ref('counts')->expand()->plus(1),
        ]);

        self::assertSame(
            [[1, 'a', 11], [1, 'b', null], [2, null, 21], [4, 'c', null]],
            array_map(
                array_values(...),
                self::orders()->withColumn('pair', $pair)->select('pair')->fetch()->reduceToArray('pair'),
            ),
        );
    }

    public function test_a_repartitioned_key_stays_in_one_batch(): void
    {
        $frame = self::flow()
            ->read(from_array([['key' => 'a', 'n' => range(1, 2500)], ['key' => 'b', 'n' => [1, 2]]]))
            ->repartition('key')
            ->withColumn('n', ref('n')->expand());

        self::assertSame(
            [range(1, 2500), [1, 2]],
            array_map(static fn($rows) => $rows->reduceToArray('n'), iterator_to_array($frame->get(), false)),
        );
    }

    public function test_limit_offset_and_filter_count_expanded_rows(): void
    {
        $this->file('day=1/part.csv', "words\n\"a b c\"\nd\n");
        $this->file('day=2/part.csv', "words\ne\n");
        $frame = self::flow()->read(from_csv($this->path()))->withColumn('words', ref('words')->split(' ')->expand());
        $firstDay = $frame->filter(ref('day')->equals('1')->and(ref('words')->notEquals('b')));

        self::assertSame(['b', 'c'], $frame->offset(1)->fetch(2)->reduceToArray('words'));
        self::assertSame(5, $frame->count());
        self::assertSame(['a', 'c', 'd'], $firstDay->fetch()->reduceToArray('words'));
        self::assertMatchesRegularExpression('/#1 Read.*day = /s', $firstDay->explain()->toString());
    }

    public function test_only_the_columns_that_are_used_later_are_repeated(): void
    {
        $verbs = static fn(DataFrame $frame) => $frame->withColumn('tag', ref('tags')->expand())->drop(
            'tags',
            'counts',
        );
        $plain = self::orders(Optimizer::default()->without(PushProjectionIntoExpand::class));

        self::assertMatchesRegularExpression(
            '/#2 ExpandColumn.*Column: tag = Expand\(tags\).*Keeps only: id, tag/s',
            $verbs(self::orders())->explain()->toString(),
        );
        self::assertStringNotContainsString('Keeps only', $verbs($plain)->explain()->toString());
        self::assertSame($verbs($plain)->fetch()->toArray(), $verbs(self::orders())->fetch()->toArray());
    }

    public function test_it_is_refused_where_rows_cannot_multiply(): void
    {
        $tag = ref('tags')->expand();

        self::assertFails(
            InvalidArgumentException::class,
            'used in filter()',
            static fn() => self::orders()->filter($tag->isNull())->schema(),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'used in over()',
            static fn() => self::orders()->withColumn('x', lag($tag)->over(window()))->schema(),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'used in another expand()',
            static fn() => self::orders()->withColumn('x', $tag->split(' ')->expand())->schema(),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'expand() needs a list',
            static fn() => self::orders()->withColumn('x', ref('id')->expand())->schema(),
        );
    }

    public function test_unpack_gives_a_prefixed_column_for_each_declared_field(): void
    {
        $frame = self::flow()
            ->read(from_array([['user' => ['id' => '7', 'e.mail' => 'x', 'extra' => true]], ['user' => null]]));
        $fields = schema(int_schema('id'), str_schema('e.mail'), str_schema('absent', true));

        self::assertSame(
            [
                ['user.id' => 7, 'user.e.mail' => 'x', 'user.absent' => null],
                ['user.id' => null, 'user.e.mail' => null, 'user.absent' => null],
            ],
            $frame->withColumn('user', ref('user')->unpack($fields))->drop('user')->fetch()->toArray(),
        );
    }

    public function test_json_is_expanded_and_unpacked_in_one_go(): void
    {
        $frame = self::flow()
            ->read(from_array([['items' => '[{"n": 1}, {"n": 2, "other": 0}]']], schema(json_schema('items'))));

        self::assertSame(
            [['item.n' => 1], ['item.n' => 2]],
            $frame
                ->withColumn('item', array_unpack(ref('items')->expand(), schema(int_schema('n'))))
                ->drop('items')
                ->fetch()
                ->toArray(),
        );
    }

    private static function orders(?Optimizer $optimizer = null): DataFrame
    {
        return data_frame(self::config()->optimizer($optimizer ?? Optimizer::default()))
            ->read(from_array(
                [
                    ['tags' => ['a', 'b'], 'id' => 1, 'counts' => [10]],
                    ['tags' => [], 'id' => 2, 'counts' => [20]],
                    ['tags' => null, 'id' => 3, 'counts' => []],
                    ['tags' => ['c'], 'id' => 4, 'counts' => null],
                ],
                schema(
                    list_schema('tags', type_list(type_string()), true),
                    int_schema('id'),
                    list_schema('counts', type_list(type_integer()), true),
                ),
            ));
    }
}
