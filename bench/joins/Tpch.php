<?php

declare(strict_types=1);

namespace Flow\Bench\Joins;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Functions\Between\Boundary;
use Flow\ETL\Functions\BuiltinFunction;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\all;
use function Flow\ETL\DSL\any;
use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\count_distinct;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\min;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\when;

/**
 * The queries of TPC-H, with the parameters of its validation run. Nothing is tuned: tables join in the order of the
 * FROM clause as soon as they have a key to those before them, and the WHERE clause comes after the joins.
 */
final class Tpch
{
    /** The equalities between each two tables, for whichever of them comes first. */
    private const KEYS = [
        'customer orders' => ['c_custkey' => 'o_custkey'],
        'orders lineitem' => ['o_orderkey' => 'l_orderkey'],
        'part lineitem' => ['p_partkey' => 'l_partkey'],
        'supplier lineitem' => ['s_suppkey' => 'l_suppkey'],
        'partsupp lineitem' => ['ps_partkey' => 'l_partkey', 'ps_suppkey' => 'l_suppkey'],
        'part partsupp' => ['p_partkey' => 'ps_partkey'],
        'supplier partsupp' => ['s_suppkey' => 'ps_suppkey'],
        'nation supplier' => ['n_nationkey' => 's_nationkey'],
        'nation customer' => ['n_nationkey' => 'c_nationkey'],
        'customer supplier' => ['c_nationkey' => 's_nationkey'],
        'region nation' => ['r_regionkey' => 'n_regionkey'],
    ];

    public function __construct(
        private readonly string $directory,
        private readonly Flow $flow = new Flow(),
    ) {}

    public function q1(): DataFrame
    {
        return $this
            ->from('lineitem')
            ->filter(ref('l_shipdate')->lessThanEqual('1998-09-02'))
            ->withColumn('net', self::net())
            ->withColumn('gross', ref('net')->multiply(ref('l_tax')->plus(1)))
            ->groupBy(['l_returnflag', 'l_linestatus'])
            ->aggregate(...array_map(sum(...), [
                'l_quantity',
                'l_extendedprice',
                'net',
                'gross',
            ]), ...array_map(static fn(string $column) => average($column, scale: 10), ['l_quantity', 'l_extendedprice', 'l_discount']), ...[count()])
            ->sortBy(['l_returnflag', 'l_linestatus']);
    }

    public function q2(): DataFrame
    {
        $inEurope = ref('r_name')->equals('EUROPE');
        $lowest = $this
            ->from('partsupp', 'supplier', 'nation', 'region')
            ->filter($inEurope)
            ->groupBy('ps_partkey')
            ->aggregate(min('ps_supplycost'));

        return $this
            ->from('part', 'partsupp', 'supplier', 'nation', 'region')
            ->join(
                $lowest,
                join_on(['ps_partkey' => 'ps_partkey', 'ps_supplycost' => 'ps_supplycost_min']),
                'left_semi',
            )
            ->filter(all(ref('p_size')->equals(15), ref('p_type')->endsWith('BRASS'), $inEurope))
            ->sortBy([ref('s_acctbal')->desc(), 'n_name', 's_name', 'p_partkey'])
            ->limit(100)
            ->select('s_acctbal', 's_name', 'n_name', 'p_partkey', 'p_mfgr', 's_address', 's_phone', 's_comment');
    }

    public function q3(): DataFrame
    {
        $open = $this->from('customer', 'orders', 'lineitem')->filter(all(
            ref('c_mktsegment')->equals('BUILDING'),
            ref('o_orderdate')->lessThan('1995-03-15'),
            ref('l_shipdate')->greaterThan('1995-03-15'),
        ));

        return self::revenue($open, 'l_orderkey', 'o_orderdate', 'o_shippriority')
            ->sortBy([ref('revenue')->desc(), 'o_orderdate'])
            ->limit(10);
    }

    public function q4(): DataFrame
    {
        return $this
            ->from('orders')
            ->join($this->from('lineitem')->filter(self::isLate()), join_on(self::KEYS['orders lineitem']), 'left_semi')
            ->filter(ref('o_orderdate')->between('1993-07-01', '1993-10-01'))
            ->groupBy('o_orderpriority')
            ->aggregate(count())
            ->sortBy('o_orderpriority');
    }

    public function q5(): DataFrame
    {
        $local = $this->from('customer', 'orders', 'lineitem', 'supplier', 'nation', 'region')->filter(all(
            ref('r_name')->equals('ASIA'),
            ref('o_orderdate')->between('1994-01-01', '1995-01-01'),
        ));

        return self::revenue($local, 'n_name')->sortBy(ref('revenue')->desc());
    }

    public function q6(): DataFrame
    {
        return $this
            ->from('lineitem')
            ->filter(all(
                ref('l_shipdate')->between('1994-01-01', '1995-01-01'),
                ref('l_discount')->between(0.05, 0.07, Boundary::INCLUSIVE),
                ref('l_quantity')->lessThan(24),
            ))
            ->withColumn('forgone', ref('l_extendedprice')->multiply(ref('l_discount')))
            ->aggregate(sum('forgone'));
    }

    public function q7(): DataFrame
    {
        $route = static fn(string $from, string $to) => all(
            ref('s_n_name')->equals($from),
            ref('c_n_name')->equals($to),
        );
        $shipped = $this
            ->withNations($this->chain('supplier', 'lineitem', 'orders', 'customer'))
            ->filter(any($route('FRANCE', 'GERMANY'), $route('GERMANY', 'FRANCE')))
            ->filter(ref('l_shipdate')->between('1995-01-01', '1997-01-01'))
            ->withColumn('year', ref('l_shipdate')->year());

        return self::revenue($shipped, 's_n_name', 'c_n_name', 'year')->sortBy(['s_n_name', 'c_n_name', 'year']);
    }

    public function q8(): DataFrame
    {
        $lines = $this->from('part', 'lineitem', 'supplier', 'orders')->join(
            $this->from('customer'),
            join_on(['o_custkey' => 'c_custkey']),
            'inner',
        );

        return $this
            ->withNations($lines)
            ->join($this->from('region'), join_on(['c_n_regionkey' => 'r_regionkey']), 'inner')
            ->filter(all(
                ref('r_name')->equals('AMERICA'),
                ref('o_orderdate')->between('1995-01-01', '1997-01-01'),
                ref('p_type')->equals('ECONOMY ANODIZED STEEL'),
            ))
            ->withColumns(['year' => ref('o_orderdate')->year(), 'net' => self::net()])
            ->withColumn('own', when(ref('s_n_name')->equals('BRAZIL'), ref('net'), 0))
            ->groupBy('year')
            ->aggregate(sum('own'), sum('net'))
            ->withColumn('share', ref('own_sum')->divide(ref('net_sum')))
            ->drop('own_sum', 'net_sum')
            ->sortBy('year');
    }

    public function q9(): DataFrame
    {
        return $this
            ->from('part', 'lineitem', 'supplier', 'partsupp', 'orders', 'nation')
            ->filter(ref('p_name')->contains('green'))
            ->withColumn('year', ref('o_orderdate')->year())
            ->withColumn('profit', self::net()->minus(ref('ps_supplycost')->multiply(ref('l_quantity'))))
            ->groupBy(['n_name', 'year'])
            ->aggregate(sum('profit'))
            ->sortBy(['n_name', ref('year')->desc()]);
    }

    public function q10(): DataFrame
    {
        $returned = $this->from('customer', 'orders', 'lineitem', 'nation')->filter(all(
            ref('o_orderdate')->between('1993-10-01', '1994-01-01'),
            ref('l_returnflag')->equals('R'),
        ));

        return self::revenue(
            $returned,
            'c_custkey',
            'c_name',
            'c_acctbal',
            'c_phone',
            'n_name',
            'c_address',
            'c_comment',
        )
            ->sortBy(ref('revenue')->desc())
            ->limit(20);
    }

    public function q11(): DataFrame
    {
        $german = $this
            ->from('partsupp', 'supplier', 'nation')
            ->filter(ref('n_name')->equals('GERMANY'))
            ->withColumn('stock', ref('ps_supplycost')->multiply(ref('ps_availqty')));

        return $german
            ->groupBy('ps_partkey')
            ->aggregate(sum('stock'))
            ->crossJoin($german->aggregate(sum('stock')), 'all_')
            ->filter(ref('stock_sum')->greaterThan(ref('all_stock_sum')->multiply(0.0001)))
            ->drop('all_stock_sum')
            ->sortBy(ref('stock_sum')->desc());
    }

    public function q12(): DataFrame
    {
        $isUrgent = ref('o_orderpriority')->isIn(['1-URGENT', '2-HIGH']);

        return $this
            ->from('orders', 'lineitem')
            ->filter(all(
                ref('l_shipmode')->isIn(['MAIL', 'SHIP']),
                self::isLate(),
                ref('l_shipdate')->lessThan(ref('l_commitdate')),
                ref('l_receiptdate')->between('1994-01-01', '1995-01-01'),
            ))
            ->withColumns(['high' => when($isUrgent, 1, 0), 'low' => when($isUrgent, 0, 1)])
            ->groupBy('l_shipmode')
            ->aggregate(sum('high'), sum('low'))
            ->sortBy('l_shipmode');
    }

    public function q13(): DataFrame
    {
        $ordinary = $this->from('orders')->filter(not(ref('o_comment')->regexMatch('/special.*requests/')));

        return $this
            ->from('customer')
            ->join($ordinary, join_on(self::KEYS['customer orders']), 'left')
            ->groupBy('c_custkey')
            ->aggregate(count(ref('o_orderkey')->as('orders')))
            ->groupBy('orders')
            ->aggregate(count())
            ->sortBy([ref('_count')->desc(), ref('orders')->desc()]);
    }

    public function q14(): DataFrame
    {
        return $this
            ->from('lineitem', 'part')
            ->filter(ref('l_shipdate')->between('1995-09-01', '1995-10-01'))
            ->withColumn('net', self::net())
            ->withColumn('promoted', when(ref('p_type')->startsWith('PROMO'), ref('net'), 0))
            ->aggregate([sum('promoted'), sum('net')])
            ->withColumn('percent', ref('promoted_sum')->multiply(100)->divide(ref('net_sum')))
            ->select('percent');
    }

    public function q15(): DataFrame
    {
        $view = self::revenue(
            $this->from('lineitem')->filter(ref('l_shipdate')->between('1996-01-01', '1996-04-01')),
            'l_suppkey',
        );

        return $this
            ->from('supplier')
            ->join($view, join_on(self::KEYS['supplier lineitem']), 'inner')
            ->join($view->aggregate(max('revenue')), join_on(['revenue' => 'revenue_max']), 'left_semi')
            ->sortBy('s_suppkey')
            ->select('s_suppkey', 's_name', 's_address', 's_phone', 'revenue');
    }

    public function q16(): DataFrame
    {
        $blamed = $this->from('supplier')->filter(ref('s_comment')->regexMatch('/Customer.*Complaints/'));

        return $this
            ->from('partsupp', 'part')
            ->join($blamed, join_on(['ps_suppkey' => 's_suppkey']), 'left_anti')
            ->filter(all(
                ref('p_brand')->notEquals('Brand#45'),
                not(ref('p_type')->startsWith('MEDIUM POLISHED')),
                ref('p_size')->isIn([49, 14, 23, 45, 19, 3, 36, 9]),
            ))
            ->groupBy(['p_brand', 'p_type', 'p_size'])
            ->aggregate(count_distinct(ref('ps_suppkey')->as('suppliers')))
            ->sortBy([ref('suppliers')->desc(), 'p_brand', 'p_type', 'p_size']);
    }

    public function q17(): DataFrame
    {
        $usual = $this->from('lineitem')->groupBy('l_partkey')->aggregate(average('l_quantity', scale: 10));

        return $this
            ->from('lineitem', 'part')
            ->join($usual, join_on(['l_partkey' => 'l_partkey']), 'inner')
            ->filter(all(
                ref('p_brand')->equals('Brand#23'),
                ref('p_container')->equals('MED BOX'),
                ref('l_quantity')->lessThan(ref('l_quantity_avg')->multiply(0.2)),
            ))
            ->aggregate(sum(ref('l_extendedprice')->as('yearly')))
            ->withColumn('yearly', ref('yearly')->divide(7));
    }

    public function q18(): DataFrame
    {
        $large = $this
            ->from('lineitem')
            ->groupBy('l_orderkey')
            ->aggregate(sum('l_quantity'))
            ->filter(ref('l_quantity_sum')->greaterThan(300));

        return $this
            ->from('customer', 'orders', 'lineitem')
            ->join($large, join_on(self::KEYS['orders lineitem']), 'left_semi')
            ->groupBy(['c_name', 'c_custkey', 'o_orderkey', 'o_orderdate', 'o_totalprice'])
            ->aggregate(sum('l_quantity'))
            ->sortBy([ref('o_totalprice')->desc(), 'o_orderdate'])
            ->limit(100);
    }

    public function q19(): DataFrame
    {
        $kinds = [];

        foreach ([
            [12, 'SM',  'CASE', 1,  5],
            [23, 'MED', 'BAG',  10, 10],
            [34, 'LG',  'CASE', 20, 15],
        ] as [$brand, $size, $box, $least, $most]) {
            $kinds[] = all(
                ref('p_brand')->equals("Brand#{$brand}"),
                ref('p_container')->isIn(["{$size} {$box}", "{$size} BOX", "{$size} PACK", "{$size} PKG"]),
                ref('l_quantity')->between($least, $least + 10, Boundary::INCLUSIVE),
                ref('p_size')->between(1, $most, Boundary::INCLUSIVE),
                ref('l_shipmode')->isIn(['AIR', 'AIR REG']),
                ref('l_shipinstruct')->equals('DELIVER IN PERSON'),
            );
        }

        return $this
            ->from('lineitem', 'part')
            ->filter(any(...$kinds))
            ->withColumn('net', self::net())
            ->aggregate(sum('net'));
    }

    public function q20(): DataFrame
    {
        $sold = $this
            ->from('lineitem')
            ->filter(ref('l_shipdate')->between('1994-01-01', '1995-01-01'))
            ->groupBy(['l_partkey', 'l_suppkey'])
            ->aggregate(sum('l_quantity'));
        $excess = $this
            ->from('partsupp')
            ->join(
                $this->from('part')->filter(ref('p_name')->startsWith('forest')),
                join_on(['ps_partkey' => 'p_partkey']),
                'left_semi',
            )
            ->join($sold, join_on(self::KEYS['partsupp lineitem']), 'inner')
            ->filter(ref('ps_availqty')->multiply(2)->greaterThan(ref('l_quantity_sum')));

        return $this
            ->from('supplier', 'nation')
            ->join($excess, join_on(self::KEYS['supplier partsupp']), 'left_semi')
            ->filter(ref('n_name')->equals('CANADA'))
            ->sortBy('s_name')
            ->select('s_name', 's_address');
    }

    /** Joins have only equalities, so the two EXISTS become counts of an order's suppliers. */
    public function q21(): DataFrame
    {
        $suppliers = static fn(DataFrame $lines): DataFrame => $lines
            ->groupBy('l_orderkey')
            ->aggregate(count_distinct(ref('l_suppkey')->as('suppliers')));

        return $this
            ->from('supplier', 'lineitem', 'orders', 'nation')
            ->join($suppliers($this->from('lineitem')), join_on(['l_orderkey' => 'l_orderkey'], 'all_'), 'inner')
            ->join(
                $suppliers($this->from('lineitem')->filter(self::isLate())),
                join_on(['l_orderkey' => 'l_orderkey'], 'late_'),
                'inner',
            )
            ->filter(all(
                ref('o_orderstatus')->equals('F'),
                self::isLate(),
                ref('all_suppliers')->greaterThan(1),
                ref('late_suppliers')->equals(1),
                ref('n_name')->equals('SAUDI ARABIA'),
            ))
            ->groupBy('s_name')
            ->aggregate(count())
            ->sortBy([ref('_count')->desc(), 's_name'])
            ->limit(100);
    }

    public function q22(): DataFrame
    {
        $abroad = $this
            ->from('customer')
            ->withColumn('code', ref('c_phone')->substring(0, 2))
            ->filter(ref('code')->isIn(['13', '31', '23', '29', '30', '18', '17']));
        $usual = $abroad->filter(ref('c_acctbal')->greaterThan(0))->aggregate(average('c_acctbal', scale: 10));

        return $abroad
            ->crossJoin($usual)
            ->join($this->from('orders'), join_on(self::KEYS['customer orders']), 'left_anti')
            ->filter(ref('c_acctbal')->greaterThan(ref('c_acctbal_avg')))
            ->groupBy('code')
            ->aggregate(count(), sum('c_acctbal'))
            ->sortBy('code');
    }

    /** Joins each table on its keys to all those before it. */
    private function from(string $first, string ...$others): DataFrame
    {
        [$frame, $joined] = [$this->flow->read(from_parquet("{$this->directory}/{$first}.parquet")), [$first]];

        foreach ($others as $table) {
            $keys = array_merge(...array_map(static fn(string $before): array => self::keys($before, $table), $joined));
            // Two columns that are already equal need only one equality.
            $frame = $frame->join($this->from($table), join_on(array_unique($keys)), 'inner');
            $joined[] = $table;
        }

        return $frame;
    }

    /** Joins each table to the one before it alone. */
    private function chain(string $previous, string ...$others): DataFrame
    {
        $frame = $this->from($previous);

        foreach ($others as $table) {
            $frame = $frame->join($this->from($table), join_on(self::keys($previous, $table)), 'inner');
            $previous = $table;
        }

        return $frame;
    }

    private function withNations(DataFrame $frame): DataFrame
    {
        return $frame->join($this->from('nation'), join_on(['s_nationkey' => 'n_nationkey'], 's_'), 'inner')->join(
            $this->from('nation'),
            join_on(['c_nationkey' => 'n_nationkey'], 'c_'),
            'inner',
        );
    }

    /** @return array<string, string> */
    private static function keys(string $left, string $right): array
    {
        return self::KEYS["{$left} {$right}"] ?? array_flip(self::KEYS["{$right} {$left}"] ?? []);
    }

    private static function revenue(DataFrame $lines, string ...$keys): DataFrame
    {
        return $lines
            ->withColumn('net', self::net())
            ->groupBy($keys)
            ->aggregate(sum(ref('net')->as('revenue')));
    }

    private static function net(): BuiltinFunction
    {
        return ref('l_extendedprice')->multiply(lit(1)->minus(ref('l_discount')));
    }

    private static function isLate(): BuiltinFunction
    {
        return ref('l_commitdate')->lessThan(ref('l_receiptdate'));
    }
}
