<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\NullsOrder;
use Flow\Tests\Cluster\Support\FrameTestCase;
use Flow\Tests\Cluster\Support\Shop;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\DSL\add_row_index;
use function Flow\ETL\DSL\any;
use function Flow\ETL\DSL\collect;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\discover_pivot_values;
use function Flow\ETL\DSL\drop_duplicates;
use function Flow\ETL\DSL\first;
use function Flow\ETL\DSL\identical;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\last;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\pivot_values;
use function Flow\ETL\DSL\rank;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_number;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\window;

/** Each kind of step runs on the cluster, and gives the local rows in the local order. */
final class StepsTest extends FrameTestCase
{
    private const SHORT = ['a group after a full join', 'a window, and the first of each key', 'an as-of join'];

    public static function some(): array
    {
        return array_intersect_key(self::cases(), array_flip(self::SHORT));
    }

    public static function others(): array
    {
        return array_diff_key(self::cases(), self::some());
    }

    /** @dataProvider some */
    #[DataProvider('some')]
    public function test_steps_give_the_local_rows(Closure $steps): void
    {
        $shop = new Shop($this->path());
        $make = static fn(Flow $flow): DataFrame => $steps($shop->orders($flow), $shop->customers($flow));

        self::assertWhollySent(self::assertSameRows($make));
    }

    /**
     * @dataProvider others
     * @group long
     */
    #[DataProvider('others')]
    #[Group('long')]
    public function test_further_steps_do(Closure $steps): void
    {
        $this->test_steps_give_the_local_rows($steps);
    }

    private static function cases(): array
    {
        $on = join_on(['customer' => 'customer']);
        $byCountry = window()->partitionBy('country')->orderBy(ref('total')->desc());
        $cases = [
            'a scan' => static fn($orders) => $orders,
            'a filter and columns' => static fn($orders) => $orders
                ->filter(ref('total')->greaterThan(2))
                ->withColumn('total', ref('total')->multiply(2))
                ->withColumn('more', ref('total')->plus(ref('id')))
                ->rename('id', 'a `b`')
                ->drop('tags'),
            'no columns' => static fn($orders) => $orders
                ->filter(ref('total')->greaterThan(2))
                ->drop(...$orders->schema()->names()),
            'no rows' => static fn($orders) => $orders
                ->filter(ref('total')->greaterThan(99))
                ->groupBy('country')
                ->aggregate(count()),
            'a division behind its guard' => static fn($orders, $customers) => $orders
                ->join($customers->filter(ref('customer')->equals(1)), join_on(['total' => 'since'], 'c_'), 'inner')
                ->filter(lit(12)->divide(ref('total'))->greaterThan(1)),
            'a stable sort' => static fn($orders) => $orders->sortBy([
                ref('country')->asc(NullsOrder::LAST),
                ref('rate')->desc(),
            ]),
            'two sorts' => static fn($orders) => $orders
                ->sortBy(ref('total')->desc())
                ->drop('total')
                ->sortBy('country'),
            'top rows' => static fn($orders) => $orders->sortBy(ref('total')->desc())->limit(7),
            'a page' => static fn($orders) => $orders->sortBy('total')->offset(8)->limit(9),
            'a limit' => static fn($orders) => $orders->limit(9)->filter(ref('total')->greaterThan(2)),
            'a limit of none' => static fn($orders) => $orders->limit(0),
            'a huge limit' => static fn($orders) => $orders->offset(50)->limit(PHP_INT_MAX),
            'a limit after a group' => static fn($orders) => $orders->groupBy('total')->aggregate(count())->limit(4),
            'groups' => static fn($orders) => $orders->groupBy(['country', 'customer'])->aggregate(
                sum('total'),
                count(),
            ),
            'groups by floats' => static fn($orders) => $orders->groupBy('rate')->aggregate(count()),
            'groups by lists' => static fn($orders) => $orders->groupBy('tags')->aggregate(count()),
            'groups sorted by some keys' => static fn($orders) => $orders
                ->groupBy(['country', 'customer'])
                ->aggregate(count())
                ->sortBy('country'),
            'groups after a sort' => static fn($orders) => $orders
                ->sortBy(ref('total')->desc())
                ->groupBy('customer')
                ->aggregate(first('id'), last('id'), collect('country')),
            'one group' => static fn($orders) => $orders->aggregate([sum('total'), last('id')]),
            'a group after a full join' => static fn($orders, $customers) => $orders
                ->join($customers, $on, 'full')
                ->groupBy('name')
                ->aggregate(sum('total'), collect('id')),
            'a join to groups' => static fn($orders) => $orders->join(
                $orders->groupBy('customer')->aggregate(sum('total')),
                $on,
                'left',
            ),
            'a null-safe join' => static fn($orders, $customers) => $orders->join(
                $customers,
                join_on(identical('customer', 'customer'), 'c_'),
                'inner',
            ),
            'a join on floats' => static fn($orders, $customers) => $orders->join(
                $customers,
                join_on(['rate' => 'fee'], 'c_'),
                'full',
            ),
            'a cross join' => static fn($orders, $customers) => $customers->crossJoin($orders->limit(7), 'o_'),
            'a join on alternatives' => static fn($orders, $customers) => $orders->join(
                $customers,
                join_on(any(ref('customer')->equals(ref('c_customer')), ref('total')->equals(ref('c_since'))), 'c_'),
                'left',
            ),
            'an as-of join' => static fn($orders, $customers) => $orders->joinAsOf(
                $customers,
                ['total' => 'since'],
                ['customer'],
            ),
            'an as-of join with no keys' => static fn($orders, $customers) => $orders->joinAsOf(
                $customers,
                ['total' => 'since'],
                prefix: 'c_',
            ),
            'a window, and the first of each key' => static fn($orders) => $orders->withColumn(
                'before',
                lag(ref('id'))->over($byCountry),
            )->dropDuplicates('customer', 'country'),
            'the first places' => static fn($orders) => $orders
                ->withColumn('place', rank()->over($byCountry))
                ->filter(ref('place')->lessThan(3)),
            'a window after a sort' => static fn($orders) => $orders->sortBy(ref('customer')->desc())->withColumn(
                'total',
                row_number()->over($byCountry),
            ),
            'a window of all rows' => static fn($orders) => $orders->withColumn(
                'sum',
                sum('total')->over(window()->orderBy('rate')),
            ),
            'the last of each key' => static fn($orders) => $orders->with(drop_duplicates('customer', keep: 'last')),
            'distinct rows' => static fn($orders) => $orders->select('country', 'customer')->distinct(),
            'distinct floats' => static fn($orders) => $orders->select('rate')->distinct(),
            'row numbers' => static fn($orders) => $orders->sortBy(ref('country')->desc())->with(add_row_index()),
            'a repartition' => static fn($orders) => $orders->repartition('customer')->batchSize(7)->sortBy('country'),
            'a union' => static fn($orders, $customers) => $orders->sortBy(ref('total')->desc())->unionByName(
                $customers,
                $orders,
            ),
            'groups of a union' => static fn($orders, $customers) => $customers
                ->unionByName($orders)
                ->groupBy('customer')
                ->aggregate(count()),
            'except' => static fn($orders, $customers) => $orders
                ->select('customer')
                ->except($customers->select('customer')),
            'intersect' => static fn($orders, $customers) => $orders
                ->select('customer')
                ->intersect($customers->select('customer')),
            'a pivot' => static fn($orders) => $orders
                ->groupBy('customer')
                ->pivot(ref('country'), discover_pivot_values())
                ->aggregate(sum('total')),
            'a wide pivot' => static fn($orders) => $orders
                ->groupBy('country')
                ->pivot(ref('customer'), pivot_values(null, ...range(1, 70)))
                ->aggregate(sum('total')),
            'any bytes in a list' => static fn($_orders, $customers) => $customers
                ->groupBy('customer')
                ->aggregate(collect('name')),
            'an unpivot' => static fn($orders) => $orders->unpivot(['total', 'customer']),
            'an expansion' => static fn($orders) => $orders->withColumn('tag', ref('tags')->expand()),
            'a long chain' => static fn($orders) => array_reduce(
                range(1, 140),
                static fn($frame) => $frame->withColumn('total', ref('total')->plus(1)),
                $orders,
            ),
        ];

        foreach (JoinType::cases() as $type) {
            $cases["a join: {$type->value}"] = static fn($orders, $customers) => $orders->join($customers, $on, $type);
            $cases["a join on a condition: {$type->value}"] = static fn($orders, $customers) => $orders->join(
                $customers,
                join_on(
                    ref('total')->lessThan(ref('c_since'))->and(ref('id')->plus(ref('c_since'))->greaterThan(40)),
                    'c_',
                ),
                $type,
            );
        }

        return array_map(static fn(Closure $steps): array => [$steps], $cases);
    }
}
