<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\Aggregate\Collect;
use Flow\ETL\Functions\Aggregate\CollectUnique;
use Flow\ETL\Functions\Aggregate\Count;
use Flow\ETL\Functions\Aggregate\ExtremeBy;
use Flow\ETL\Functions\Aggregate\First;
use Flow\ETL\Functions\Aggregate\Last;
use Flow\ETL\Functions\Aggregate\StringAggregate;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;

/** @internal */
final class AggregateSql
{
    /** @throws Unsendable */
    public static function of(AggregatingFunction $function, Scope $scope): string
    {
        $column = $function->reference()?->to();

        return $function instanceof Count
            ? 'count(' . ($column === null ? '*' : $scope->column($column)) . ')'
            : throw new Unsendable(Expressions::shortName($function) . ' has no SQL');
    }

    /** Whether it asks its scope for the order of the rows. Those keys must all be ascending, with nulls first. */
    public static function needsOrder(AggregatingFunction $function): bool
    {
        return $function instanceof First
            || $function instanceof Last
            || $function instanceof ExtremeBy
            || $function instanceof Collect
            || $function instanceof CollectUnique
            || $function instanceof StringAggregate && $function->sort === null;
    }
}
