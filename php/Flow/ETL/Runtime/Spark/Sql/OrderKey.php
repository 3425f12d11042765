<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\ETL\Values\SortOrder;

/**
 * One of the keys by which rows have their order.
 *
 * @internal
 */
final class OrderKey
{
    public function __construct(
        public readonly string $sql,
        public readonly bool $descending = false,
        public readonly bool $nullsLast = false,
    ) {}

    public static function of(SortColumn $column, Scope $scope): self
    {
        return new self(
            $scope->column($column->column),
            $column->order === SortOrder::DESC,
            $column->nulls === NullsOrder::LAST,
        );
    }

    public function reversed(): self
    {
        return new self($this->sql, !$this->descending, !$this->nullsLast);
    }

    /** As ORDER BY takes it. */
    public function term(): string
    {
        return $this->sql . ($this->descending ? ' DESC' : '') . ($this->nullsLast ? ' NULLS LAST' : ' NULLS FIRST');
    }
}
