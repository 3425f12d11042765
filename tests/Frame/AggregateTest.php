<?php

declare(strict_types=1);

namespace Flow\Tests\Frame;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\first;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\last;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\min;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\sum;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_string;

final class AggregateTest extends FlowTestCase
{
    public function test_groups_come_in_order_of_first_appearance_with_every_aggregate(): void
    {
        $rows = [
            ['k' => 'b', 'v' => null],
            ['k' => null, 'v' => 7],
            ['k' => 'b', 'v' => 2],
            ['k' => '', 'v' => null],
            ['k' => 'b', 'v' => 5],
        ];
        $result = self::flow()
            ->read(from_array($rows)->withBatchSize(2))
            ->groupBy('k')
            ->aggregate(
                count(),
                count('v'),
                sum('v'),
                average('v'),
                min('v'),
                max('v'),
                first('v'),
                last(ref('v')->as('end')),
            )
            ->fetch();

        self::assertSame(
            ['k', '_count', 'v_count', 'v_sum', 'v_avg', 'v_min', 'v_max', 'v_first', 'end'],
            $result->schema()->names(),
        );
        self::assertSame(
            [
                ['b',  3, 2, 7,    3.5,  2,    5,    null, 5],
                [null, 1, 1, 7,    7.0,  7,    7,    7,    7],
                ['',   1, 0, null, null, null, null, null, null],
            ],
            $result->toArray(false),
        );
    }

    public function test_several_keys_do_not_run_together(): void
    {
        $rows = [
            ['a' => 'x', 'b' => 'yz'],
            ['a' => 'xy', 'b' => 'z'],
            ['a' => '1', 'b' => null],
            ['a' => '01', 'b' => null],
            ['a' => 'x', 'b' => 'yz'],
        ];

        self::assertSame(
            [2, 1, 1, 1],
            self::flow()
                ->read(from_array($rows))
                ->groupBy(['a', ref('b')])
                ->aggregate(count())
                ->fetch()
                ->reduceToArray('_count'),
        );
    }

    public function test_zeros_are_one_key_and_so_are_nans(): void
    {
        $result = self::column(type_float(), [-0.0, NAN, 0.0, -NAN])->groupBy('v')->aggregate(count())->fetch();

        self::assertSame(['-0', 'NaN'], array_map(static fn($v) => sprintf('%g', $v), $result->reduceToArray('v')));
        self::assertSame([2, 2], $result->reduceToArray('_count'));
    }

    public function test_lists_can_be_keys(): void
    {
        $result = self::column(type_list(type_integer()), [[1, 2], [], [1, 2], null, [12]])
            ->groupBy('v')
            ->aggregate(count())
            ->fetch();

        self::assertSame([[[1, 2], 2], [[], 1], [null, 1], [[12], 1]], $result->toArray(false));
    }

    public function test_no_rows_give_one_row_only_without_keys(): void
    {
        $frame = self::column(type_integer(), []);

        self::assertSame(
            [[0, null, null]],
            $frame
                ->aggregate([count(), sum('v'), first('v')])
                ->fetch()
                ->toArray(false),
        );
        self::assertSame([], $frame->groupBy('v')->aggregate(count())->fetch()->toArray());
    }

    public static function totals(): iterable
    {
        yield 'integers pass beyond 64 bits and come back' => [
            type_integer(),
            [PHP_INT_MAX, PHP_INT_MAX, -PHP_INT_MAX, -1],
            sum('v'),
            PHP_INT_MAX - 1,
        ];
        yield 'floats are compensated' => [type_float(), [1.0, 1e100, 1.0, -1e100], sum('v'), 2.0];
        yield 'infinity stays' => [type_float(), [1.0, INF, 1.0], sum('v'), INF];
        yield 'exact floats' => [type_float(), [0.1, 0.2], sum('v', exact: true), 0.3];
        yield 'exact infinity' => [type_float(), [0.1, -INF], sum('v', exact: true), -INF];
        yield 'decimals' => [
            type_decimal(20, 2),
            ['999999999999999999.99', '0.02'],
            sum('v'),
            '1000000000000000000.01',
        ];
        yield 'numeric text' => [type_string(), ['1.5', null, ' 2'], sum('v'), 3.5];
        yield 'average rounds the printed digits' => [type_float(), [1.005], average('v', 2), 1.01];
        yield 'average is not rounded unasked' => [type_float(), [0.125, 0.25], average('v'), 0.1875];
        yield 'average of integers' => [type_integer(), [0, 0, 1], average('v'), 1 / 3];
        yield 'average with a constant of PHP' => [type_integer(), [2, 3], average('v', 0, PHP_ROUND_HALF_DOWN), 2.0];
        yield 'average with a mode' => [type_integer(), [2, 3], average('v', 0, Rounding::HALF_EVEN), 2.0];
        yield 'average of huge integers' => [
            type_integer(),
            [PHP_INT_MAX, PHP_INT_MAX],
            average('v'),
            (float) PHP_INT_MAX,
        ];
        yield 'average of decimals' => [type_decimal(5, 2), ['1.00', '2.00', '2.00'], average('v', 3), '1.667'];
    }

    /** @dataProvider totals */
    #[DataProvider('totals')]
    public function test_totals(Type $type, array $values, AggregatingFunction $function, mixed $expected): void
    {
        self::assertSame([[$expected]], self::column($type, $values)->aggregate([$function])->fetch()->toArray(false));
    }

    public function test_a_total_that_does_not_fit_throws(): void
    {
        $huge = str_repeat('9', 38);

        self::assertFails(
            EvaluationException::class,
            'sum of column "v" does not fit integer',
            self::column(type_integer(), [PHP_INT_MAX, 1])->aggregate([sum('v')])->fetch(...),
        );
        self::assertFails(
            EvaluationException::class,
            'decimal(38,0)',
            self::column(type_decimal(38, 0), [$huge, '1'])->aggregate([sum('v')])->fetch(...),
        );
    }

    public function test_type_errors_and_name_clashes_are_found_at_planning(): void
    {
        self::assertFails(
            InvalidArgumentException::class,
            'sum() needs a number, but got v (date)',
            self::column(type_date(), [])->aggregate([sum('v')])->schema(...),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'max() needs values that have an order',
            self::column(type_list(type_integer()), [])->aggregate([max('v')])->schema(...),
        );
        self::assertFails(
            InvalidArgumentException::class,
            '"v_sum"',
            self::column(type_integer(), [])->aggregate([sum('v'), sum('v')])->schema(...),
        );
    }

    private static function column(Type $type, array $values): DataFrame
    {
        return self::flow()
            ->read(from_array(array_map(static fn($v) => [
                'v' => $v,
            ], $values), schema(definition_from_type('v', $type, true))));
    }
}
