<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Support;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;

/** Orders in three files, of which the first is the smallest, and a few customers in memory. Keys repeat or are null. */
final class Shop
{
    public function __construct(
        private readonly string $directory,
    ) {
        foreach ([[0, 4], [5, 39], [40, 59]] as $number => [$first, $last]) {
            $rows = array_map(
                static fn(int $id): array => [
                    'id' => ($id * 37) % 60,
                    'customer' => ($id % 9) === 4 ? null : ($id * 5) % 7,
                    'country' => ['PL', 'DE', null, 'US', 'PL'][(($id * $id) + intdiv($id, 7)) % 5],
                    'total' => ($id * 13) % 11,
                    'rate' => [-0.0, 0.0, NAN, 1.5, null, 2.5][$id % 6],
                    'tags' => array_slice(['a', 'b', 'c'], 0, ($id + 1) % 4),
                ],
                range($first, $last),
            );
            data_frame()->read(from_array($rows))->write(to_parquet("{$directory}/orders/{$number}.parquet"))->run();
        }
    }

    public function orders(Flow $flow): DataFrame
    {
        return $flow->read(from_parquet("{$this->directory}/orders"));
    }

    public function customers(Flow $flow): DataFrame
    {
        $row = static fn(?int $customer, string $name, ?int $since, ?float $fee) => compact(
            'customer',
            'name',
            'since',
            'fee',
        );

        return $flow->read(from_array([
            $row(9, 'Ida', 1, 2.5),
            $row(3, 'Cy', 4, NAN),
            $row(null, 'Nobody', 2, null),
            $row(1, 'Al', 6, 0.0),
            $row(3, 'Bo', 4, 1.5),
            $row(8, "O'Hara \${x} \xff", 0, -0.0),
            $row(3, 'Di', 2, 7.0),
            $row(5, 'Ed', null, 1.5),
        ]));
    }
}
