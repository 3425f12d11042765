<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Sort;

use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\SortOrder;

final class SortColumn
{
    public readonly NullsOrder $nulls;

    /** @param ?NullsOrder $nulls null treats nulls as the smallest values */
    public function __construct(
        public readonly string $column,
        public readonly SortOrder $order = SortOrder::ASC,
        ?NullsOrder $nulls = null,
    ) {
        $this->nulls = $nulls ?? $this->usualNulls();
    }

    /** @internal */
    public function toString(): string
    {
        $nulls = $this->nulls === $this->usualNulls() ? '' : ' nulls ' . strtolower($this->nulls->name);

        return $this->column . ' ' . strtolower($this->order->name) . $nulls;
    }

    private function usualNulls(): NullsOrder
    {
        return $this->order === SortOrder::ASC ? NullsOrder::FIRST : NullsOrder::LAST;
    }
}
