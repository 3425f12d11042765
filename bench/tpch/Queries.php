<?php

declare(strict_types=1);

namespace Flow\Bench\Tpch;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\ScalarFunction;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\when;

/** TPC-H queries with the parameters of the specification's validation run. The larger side of a join is on the left. */
final class Queries
{
    public function __construct(
        private readonly string $directory,
    ) {}

    public function number(int $number): DataFrame
    {
        return match ($number) {
            1 => $this->pricingSummary(),
            3 => $this->shippingPriority(),
            6 => $this->revenueChange(),
            12 => $this->shippingModes(),
            14 => $this->promotionEffect(),
        };
    }

    private function pricingSummary(): DataFrame
    {
        return $this
            ->table('lineitem')
            ->filter(ref('l_shipdate')->lessThanEqual('1998-09-02'))
            ->withColumn('disc_price', self::discountedPrice())
            ->withColumn('charge', ref('disc_price')->multiply(lit(1)->plus(ref('l_tax'))))
            ->groupBy(['l_returnflag', 'l_linestatus'])
            ->aggregate(
                sum(ref('l_quantity')->as('sum_qty')),
                sum(ref('l_extendedprice')->as('sum_base_price')),
                sum(ref('disc_price')->as('sum_disc_price')),
                sum(ref('charge')->as('sum_charge')),
                average(ref('l_quantity')->as('avg_qty'), scale: 14),
                average(ref('l_extendedprice')->as('avg_price'), scale: 14),
                average(ref('l_discount')->as('avg_disc'), scale: 14),
                count(ref('l_quantity')->as('count_order')),
            )
            ->sortBy(['l_returnflag', 'l_linestatus']);
    }

    private function shippingPriority(): DataFrame
    {
        $orders = $this->table('orders')->join(
            $this->table('customer'),
            join_on(['o_custkey' => 'c_custkey']),
            'inner',
        );

        return $this
            ->table('lineitem')
            ->join($orders, join_on(['l_orderkey' => 'o_orderkey']), 'inner')
            ->filter(ref('c_mktsegment')->equals('BUILDING'))
            ->filter(ref('o_orderdate')->lessThan('1995-03-15'))
            ->filter(ref('l_shipdate')->greaterThan('1995-03-15'))
            ->withColumn('revenue', self::discountedPrice())
            ->groupBy(['l_orderkey', 'o_orderdate', 'o_shippriority'])
            ->aggregate(sum(ref('revenue')->as('revenue')))
            ->sortBy([ref('revenue')->desc(), 'o_orderdate'])
            ->limit(10)
            ->select('l_orderkey', 'revenue', 'o_orderdate', 'o_shippriority');
    }

    private function revenueChange(): DataFrame
    {
        return $this
            ->table('lineitem')
            ->filter(self::during('l_shipdate', '1994-01-01', '1995-01-01'))
            ->filter(ref('l_discount')->greaterThanEqual(0.05)->and(ref('l_discount')->lessThanEqual(0.07)))
            ->filter(ref('l_quantity')->lessThan(24))
            ->withColumn('revenue', ref('l_extendedprice')->multiply(ref('l_discount')))
            ->aggregate([sum(ref('revenue')->as('revenue'))]);
    }

    private function shippingModes(): DataFrame
    {
        $isHigh = ref('o_orderpriority')->isIn(['1-URGENT', '2-HIGH']);

        // The filters leave far fewer line items than there are orders.
        return $this
            ->table('orders')
            ->join($this->table('lineitem'), join_on(['o_orderkey' => 'l_orderkey']), 'inner')
            ->filter(ref('l_shipmode')->isIn(['MAIL', 'SHIP']))
            ->filter(ref('l_commitdate')->lessThan(ref('l_receiptdate')))
            ->filter(ref('l_shipdate')->lessThan(ref('l_commitdate')))
            ->filter(self::during('l_receiptdate', '1994-01-01', '1995-01-01'))
            ->withColumn('high', when($isHigh, 1, 0))
            ->withColumn('low', when($isHigh, 0, 1))
            ->groupBy('l_shipmode')
            ->aggregate(sum(ref('high')->as('high_line_count')), sum(ref('low')->as('low_line_count')))
            ->sortBy('l_shipmode');
    }

    private function promotionEffect(): DataFrame
    {
        return $this
            ->table('lineitem')
            ->join($this->table('part'), join_on(['l_partkey' => 'p_partkey']), 'inner')
            ->filter(self::during('l_shipdate', '1995-09-01', '1995-10-01'))
            ->withColumn('revenue', self::discountedPrice())
            ->withColumn('promoted', when(ref('p_type')->startsWith('PROMO'), ref('revenue'), 0))
            ->aggregate([sum('promoted'), sum('revenue')])
            ->withColumn('promo_revenue', ref('promoted_sum')->multiply(100)->divide(ref('revenue_sum')))
            ->select('promo_revenue');
    }

    private function table(string $name): DataFrame
    {
        return data_frame()->read(from_parquet("{$this->directory}/{$name}.parquet"));
    }

    private static function discountedPrice(): ScalarFunction
    {
        return ref('l_extendedprice')->multiply(lit(1)->minus(ref('l_discount')));
    }

    private static function during(string $column, string $first, string $end): ScalarFunction
    {
        return ref($column)->greaterThanEqual($first)->and(ref($column)->lessThan($end));
    }
}
