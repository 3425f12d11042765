<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaNotDerivableException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\RejectingSource;
use Flow\ETL\IO\Extractor\RejectTarget;
use Flow\ETL\IO\Extractor\Sources;
use Flow\ETL\IO\Loader;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Kernels\StableSort;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Cache;
use Flow\ETL\Planning\Logical\Node\Check;
use Flow\ETL\Planning\Logical\Node\Fork;
use Flow\ETL\Planning\Logical\Node\Write;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Rows;

/**
 * Runs a frame once to find the values of its pivot column.
 *
 * @internal
 */
final class PivotDiscovery
{
    public static function run(LogicalPlan $plan, Config $config, string $column, int $maxValues): PivotValues
    {
        $found = (new DataFrame(self::rehearsal($plan->open($config->backend(), $config->resources())), $config))
            ->groupBy($column)
            ->aggregate()
            ->fetch($maxValues === PHP_INT_MAX ? null : $maxValues + 1);

        $label = (new ColumnReference($column))->resolve($found->schema());

        if (!Ordering::exists(Expressions::type($label))) {
            throw TypeErrors::operand('pivot()', 'values that have an order', $label);
        }

        // Not sortBy(), which refuses numbers kept as text: only the order of the columns is at stake.
        return (
            $found->count() <= $maxValues
                ? PivotValues::found(
                    $found->columnAt(0)->take(StableSort::positions($found, [$label->asc(NullsOrder::LAST)])),
                )
                : throw new InvalidArgumentException(
                    "Column \"{$column}\" has more than {$maxValues} values to pivot on. Raise the maximum of discover_pivot_values(), or name the values with pivot_values().",
                )
        );
    }

    /** The plan without its writes, which must happen only in the real run. */
    private static function rehearsal(LogicalPlan $plan): LogicalPlan
    {
        $source = $plan->source();
        $read = $source->node;

        if ($read instanceof Read && !$read->extractor->isRepeatable()) {
            throw new SchemaNotDerivableException(
                'discover_pivot_values() reads the source an extra time, but this one can be read only once. Name the values with pivot_values().',
            );
        }

        $source = match (true) {
            $read instanceof Read => new LogicalPlan(new Read(self::withoutRejects($read->extractor))),
            $read instanceof Fork => self::rehearsal($source->inputs[0]),
            default => $source->mapInputs(self::rehearsal(...)),
        };

        $chain = array_map(static fn(Node $node): Node => $node instanceof Check && $node->target !== null
            ? $node->withTarget(new RejectTarget(self::nowhere()))
            : $node, $plan->chain());

        return $source->then(...array_filter(
            $chain,
            static fn(Node $node): bool => !$node instanceof Write && !$node instanceof Cache,
        ));
    }

    /** The source, passing over the corrupted records that it would send to a loader. */
    private static function withoutRejects(Extractor $source): Extractor
    {
        $rejecting = array_filter(
            Sources::within($source),
            static fn(Extractor $part): bool => $part instanceof RejectingSource && $part->rejectLoader() !== null,
        );

        if ($rejecting === []) {
            return $source;
        }

        if (!method_exists($source, 'withCorruptedRecords')) {
            throw new SchemaNotDerivableException(
                'discover_pivot_values() reads the sources an extra time, so withCorruptedRecords() inside from_cache(), or from_all() with a schema, would write its records twice. Name the values with pivot_values().',
            );
        }

        /** @var Extractor */
        return (clone $source)->withCorruptedRecords(self::nowhere());
    }

    private static function nowhere(): Loader
    {
        return new class implements Loader {
            public function load(Rows $rows, Backend $backend): void {}
        };
    }
}
