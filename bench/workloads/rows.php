<?php

declare(strict_types=1);

// The application's side of rows_from_php and rows_to_php, which is the same for the library and the loops.

namespace Flow\Bench;

use Generator;

/** @return Generator<array{id: int, status: string, sku: string, total: float}> */
function generate_orders(int $count): Generator
{
    $statuses = ['paid', 'shipped', 'returned', 'cancelled'];

    for ($id = 1; $id <= $count; $id++) {
        yield [
            'id' => $id,
            'status' => $statuses[$id % 4],
            'sku' => 'SKU-' . ($id % 10_000),
            'total' => ($id / 8) + 0.0625,
        ];
    }
}

/** @param iterable<array{quantity: int, ...}> $orders */
function write_quantity(iterable $orders, string $path): void
{
    $quantity = 0;

    foreach ($orders as $order) {
        $quantity += $order['quantity'];
    }

    file_put_contents($path, "quantity\n{$quantity}\n");
}
