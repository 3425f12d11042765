<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\ETL\Values\SortOrder;

/** What `asc()` and `desc()` of an expression return, for `sortBy()` and `orderBy()`. */
final class SortExpression
{
    /** @internal */
    public function __construct(
        /** @internal */
        public readonly ScalarFunction $function,
        private readonly SortOrder $order = SortOrder::ASC,
        private readonly ?NullsOrder $nulls = null,
    ) {}

    /** @internal */
    public static function of(mixed $key): self
    {
        return match (true) {
            $key instanceof self => $key,
            $key instanceof SortColumn => new self(new ColumnReference($key->column), $key->order, $key->nulls),
            default => new self(Expressions::ofColumn($key)),
        };
    }

    /** @internal The same direction for another key. */
    public function by(string|ScalarFunction $key): self
    {
        return new self(Expressions::ofColumn($key), $this->order, $this->nulls);
    }

    /** @internal Named as the expression prints, which for a reference is its column. */
    public function column(): SortColumn
    {
        return new SortColumn(Expressions::print($this->function), $this->order, $this->nulls);
    }
}
