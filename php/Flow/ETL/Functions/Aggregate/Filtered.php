<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Closure;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Arrays\Field;
use Flow\ETL\Functions\Arrays\Items;
use Flow\ETL\Functions\Choice\MatchCondition;
use Flow\ETL\Functions\Choice\When;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;

/**
 * How an aggregate passes over the rows that fail its condition: their operand becomes null. One that keeps nulls gets
 * each value in a structure, so that the null of such a row differs from a null value.
 *
 * @internal
 */
final class Filtered
{
    /** @param Closure(Reference): AggregatingFunction $make */
    public function __construct(
        private readonly AggregatingFunction $aggregate,
        private readonly Closure $make,
    ) {}

    public function operand(?ScalarFunction $operand, ScalarFunction $condition): ScalarFunction
    {
        $value = $this->picksOne() || $this->lists() ? Items::structure(['value' => $operand]) : $operand;

        return When::of([new MatchCondition($condition, $value ?? new Literal(true))], null);
    }

    public function make(Reference $column): AggregatingFunction
    {
        return match (true) {
            !$this->picksOne() => ($this->make)($column),
            $this->aggregate instanceof First => new First($column, ignoresNulls: true),
            default => new Last($column, ignoresNulls: true),
        };
    }

    public function result(ScalarFunction $aggregated): ScalarFunction
    {
        return match (true) {
            $this->picksOne() => new Field($aggregated, 0),
            $this->lists() => Items::sift('arrayFilter', $aggregated, null)->onEach(
                new Field(new ColumnReference('element'), 0),
                false,
            ),
            default => $aggregated,
        };
    }

    private function picksOne(): bool
    {
        return (
            ($this->aggregate instanceof First || $this->aggregate instanceof Last)
            && !$this->aggregate->ignoresNulls
        );
    }

    private function lists(): bool
    {
        return $this->aggregate instanceof Collect || $this->aggregate instanceof CollectUnique;
    }
}
