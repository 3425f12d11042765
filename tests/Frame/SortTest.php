<?php

declare(strict_types=1);

namespace Flow\Tests\Frame;

use DateTimeImmutable;
use Flow\ETL\Values\NullsOrder;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\min;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_string;

final class SortTest extends FlowTestCase
{
    public static function orders(): iterable
    {
        yield 'integers' => [type_integer(), [PHP_INT_MIN, -1, PHP_INT_MAX - 1, PHP_INT_MAX]];
        yield 'floats' => [type_float(), [-INF, -1.5, 0.0, 2.0, INF, NAN]];
        yield 'text by bytes' => [type_string(), ['', '10', '1e1', '9', 'Z', 'a', "\xff"]];
        yield 'booleans' => [type_boolean(), [false, true]];
        yield 'decimals' => [
            type_decimal(38, 2),
            [
                '-100.00',
                '-9.99',
                '-0.01',
                '0.00',
                '9.99',
                '10.00',
                str_repeat('9', 36) . '.98',
                str_repeat('9', 36) . '.99',
            ],
        ];
        yield 'dates' => [
            type_date(),
            [new DateTimeImmutable('1969-12-31 UTC'), new DateTimeImmutable('2024-01-01 UTC')],
        ];
    }

    /** @dataProvider orders */
    #[DataProvider('orders')]
    public function test_each_type_has_one_order_for_sort_min_and_max(Type $type, array $ascending): void
    {
        $rows = array_map(static fn($v, $id) => ['id' => $id, 'v' => $v], $ascending, array_keys($ascending));
        $schema = schema(int_schema('id'), definition_from_type('v', $type));
        $frame = self::flow()->read(from_array(array_reverse($rows), $schema));
        $extremes = $frame
            ->aggregate([min('v'), max('v')])
            ->fetch()
            ->toArray(false);

        self::assertSame(array_keys($ascending), $frame->sortBy('v')->fetch()->reduceToArray('id'));
        self::assertSame(
            array_reverse(array_keys($ascending)),
            $frame->sortBy('id')->sortBy(ref('v')->desc())->fetch()->reduceToArray('id'),
        );
        self::assertSame(var_export([[$ascending[0], end($ascending)]], true), var_export($extremes, true));
    }

    public function test_nulls_are_smallest_unless_placed(): void
    {
        $frame = self::flow()->read(from_array([['v' => 2], ['v' => null], ['v' => 1]]));
        $sorted = static fn($order) => $frame->sortBy($order)->fetch()->reduceToArray('v');

        self::assertSame([null, 1, 2], $sorted(ref('v')));
        self::assertSame([2, 1, null], $sorted(ref('v')->desc()));
        self::assertSame([1, 2, null], $sorted(ref('v')->asc(NullsOrder::LAST)));
        self::assertSame([null, 2, 1], $sorted(ref('v')->desc(NullsOrder::FIRST)));
    }

    public function test_ties_keep_their_order_in_both_directions(): void
    {
        $frame = self::flow()
            ->read(new Numbers(8))
            ->withColumn('a', ref('n')->mod(2))
            ->withColumn('b', ref('n')->lessThan(4));

        self::assertSame(
            [5, 7, 1, 3, 4, 6, 0, 2],
            $frame
                ->sortBy([ref('a')->desc(), 'b'])
                ->fetch()
                ->reduceToArray('n'),
        );
    }

    public function test_a_top_n_over_many_batches_equals_the_start_of_the_sort(): void
    {
        $sorted = self::flow()
            ->read(new Numbers(10_000, 700))
            ->withColumn('k', ref('n')->mod(2500))
            ->sortBy(ref('k')->desc());

        self::assertSame([2499, 4999, 7499, 9999, 2498], $sorted->limit(5)->fetch()->reduceToArray('n'));
        self::assertSame([9999, 2498], $sorted->offset(3)->limit(2)->fetch()->reduceToArray('n'));
    }

    public function test_the_result_comes_in_batches_of_a_thousand(): void
    {
        $sizes = static fn($frame) => array_map(count(...), iterator_to_array($frame->get()));

        self::assertSame([1000, 1000, 1], $sizes(self::flow()->read(new Numbers(2001, 300))->sortBy('n')));
        self::assertSame([], $sizes(self::flow()->read(new Numbers(0))->sortBy('n')));
    }
}
