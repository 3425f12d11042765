<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

final class OrderBy
{
    public function __construct(
        public readonly string $column,
        public readonly Order|Pagination\Order $order = Order::ASC,
    ) {}
}
