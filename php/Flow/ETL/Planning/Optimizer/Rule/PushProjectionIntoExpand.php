<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\ExpandColumn;
use Flow\ETL\Planning\Optimizer\ColumnUse;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Values\Schema;

/** Has an expansion repeat only the columns that something after it uses. */
final class PushProjectionIntoExpand implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        return ColumnUse::narrow($plan, ExpandColumn::class, self::narrowed(...));
    }

    /** @param list<string> $wanted */
    private static function narrowed(ExpandColumn $expand, array $wanted, Schema $_input, Schema $output): ExpandColumn
    {
        $used = array_values(array_intersect($output->names(), $wanted));

        return $used === $output->names() ? $expand : $expand->keeping($used);
    }
}
