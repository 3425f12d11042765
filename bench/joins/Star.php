<?php

declare(strict_types=1);

namespace Flow\Bench\Joins;

use Flow\ETL\API\DataFrame;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

/** The queries of star.sql, with their joins in the same order and their filters last. */
final class Star
{
    public function __construct(
        private readonly string $directory,
    ) {}

    public function query(string $name): DataFrame
    {
        $totals = static fn(DataFrame $frame, string ...$keys): DataFrame => $frame
            ->groupBy($keys)
            ->aggregate(sum('amount'));
        [$isBrand, $isStaff] = [ref('brand')->equals('brand 7'), ref('segment')->equals('staff')];

        return match ($name) {
            'star' => $totals(
                $this->join('sales', ['stores' => 'store_id', 'products' => 'product_id', 'days' => 'day'])->filter(
                    $isBrand,
                ),
                'city',
                'month',
            ),
            'star_unfiltered' => $totals(
                $this->join('sales', ['stores' => 'store_id', 'customers' => 'customer_id']),
                'city',
                'segment',
            ),
            'snowflake' => $totals(
                $this->join('sales', [
                    'products' => 'product_id',
                    'categories' => 'category_id',
                    'stores' => 'store_id',
                    'cities' => 'city',
                ])->filter(ref('department')->equals('department 3')->and(ref('country')->isIn(['PL', 'DE']))),
                'category',
                'country',
            ),
            'left_joins' => $totals(
                $this->join(
                    'sales',
                    ['products' => 'product_id', 'customers' => 'customer_id'],
                    'left',
                )->filter($isStaff->and(ref('born')->lessThan(1960))),
                'brand',
            ),
            'small_left' => $totals(
                $this->join('stores', ['sales' => 'store_id', 'products' => 'product_id']),
                'city',
                'brand',
            ),
            'small_left_rows' => $this
                ->join('customers', ['sales' => 'customer_id'])
                ->filter(ref('born')->equals(1950)->and($isStaff))
                ->select('name', 'sale_id', 'amount'),
            'small_left_outer' => $this
                ->join('products', ['sales' => 'product_id'], 'left')
                ->groupBy('product_id')
                ->aggregate(count(ref('sale_id'))),
            'filtered_fact' => $this
                ->join('sales', ['customers' => 'customer_id'])
                ->filter(ref('day')->equals('2024-06-01'))
                ->select('sale_id', 'name', 'email'),
            'text_keys' => $totals(
                $this->join('products', ['sales' => 'sku'])->filter(ref('category_id')->equals(11)),
                'brand',
            ),
            'never_bought' => $this
                ->join('customers', ['sales' => 'customer_id'], 'left_anti')
                ->groupBy('segment')
                ->aggregate(count()),
            'two_facts' => $totals(
                $this->join('returns', ['sales' => 'sale_id', 'products' => 'product_id'])->filter(ref(
                    'reason',
                )->notEquals('late')),
                'reason',
                'brand',
            ),
            'from_csv' => $totals(
                $this->join('products.csv', ['sales.csv' => 'product_id', 'stores.csv' => 'store_id'])->filter(
                    $isBrand,
                ),
                'city',
            ),
            'from_lake' => $totals(
                $this->join('days', ['sales/*/*.parquet' => 'day', 'stores' => 'store_id'])->filter(ref('is_holiday')),
                'city',
            ),
        };
    }

    /** @param array<string, string> $keys by table */
    private function join(string $first, array $keys, string $type = 'inner'): DataFrame
    {
        $frame = $this->table($first);

        foreach ($keys as $table => $key) {
            $right = $this->table($table);
            // Sales name their product in two ways, and a join may share only its key.
            $twin = ['sku' => 'product_id', 'product_id' => 'sku'][$key] ?? null;
            $frame = $frame->join($twin === null ? $right : $right->drop($twin), join_on([$key => $key]), $type);
        }

        return $frame;
    }

    private function table(string $name): DataFrame
    {
        $path = "{$this->directory}/{$name}" . (str_contains($name, '.') ? '' : '.parquet');

        return data_frame()->read(str_ends_with($path, '.csv') ? from_csv($path) : from_parquet($path));
    }
}
