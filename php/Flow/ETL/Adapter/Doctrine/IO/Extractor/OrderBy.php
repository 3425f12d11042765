<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Flow\ETL\Adapter\Doctrine\IO\Extractor\Pagination\Order;

final class OrderBy
{
    public function __construct(
        public readonly string $column,
        public readonly Order $order = Order::ASC,
    ) {}
}
