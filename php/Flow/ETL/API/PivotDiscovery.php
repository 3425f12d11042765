<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaNotDerivableException;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Fork;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\Write;
use Flow\ETL\Runtime\Config;

/**
 * Runs a frame once to find the values of its pivot column.
 *
 * @internal
 */
final class PivotDiscovery
{
    public static function run(LogicalPlan $plan, Config $config, string $column, int $maxValues): PivotValues
    {
        $found = (new DataFrame(self::rehearsal($plan), $config))
            ->groupBy($column)
            ->aggregate()
            ->filter((new ColumnReference($column))->isNotNull())
            ->sortBy($column)
            ->fetch($maxValues === PHP_INT_MAX ? null : $maxValues + 1);

        return $found->count() <= $maxValues
            ? PivotValues::found($found->columnAt(0))
            : throw new InvalidArgumentException(
                "Column \"{$column}\" has more than {$maxValues} values to pivot on. Raise the maximum of discover_pivot_values(), or name the values with pivot_values().",
            );
    }

    /** The plan without its writes, which must happen only in the real run. */
    private static function rehearsal(LogicalPlan $plan): LogicalPlan
    {
        if (!$plan->read->extractor->isRepeatable()) {
            throw new SchemaNotDerivableException(
                'discover_pivot_values() reads the source an extra time, but this one can be read only once. Name the values with pivot_values().',
            );
        }

        $nodes = [];

        foreach ($plan->nodes as $node) {
            if (!$node instanceof Write && !$node instanceof Fork) {
                $nodes[] = $node instanceof Join ? $node->with(self::rehearsal($node->right)) : $node;
            }
        }

        return new LogicalPlan($plan->read, $nodes);
    }
}
