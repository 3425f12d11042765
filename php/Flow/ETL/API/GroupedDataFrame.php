<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\AggregateExpression;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Lowering\Composer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\Node\Pivot;
use Flow\ETL\Runtime\Config;

/** What `groupBy()` returns. `aggregate()` makes it a frame again. */
final class GroupedDataFrame
{
    /**
     * @internal
     * @param list<ScalarFunction> $keys
     * @param ?array{string, PivotValues} $pivot
     */
    public function __construct(
        private readonly LogicalPlan $plan,
        private readonly Config $config,
        private readonly array $keys,
        private readonly Budget $budget,
        private readonly ?array $pivot = null,
    ) {}

    /**
     * Has the one aggregate give a column for each of these values of `$ref`. A cell with no rows is null.
     *
     * @param string|Reference $ref
     * @param PivotValues $values
     */
    public function pivot(mixed $ref, mixed $values): self
    {
        $ref = Arguments::column('pivot', $ref);
        Arguments::expect('pivot', $values, PivotValues::class);

        $known = $values->discoverUpTo === null
            ? $values
            : PivotDiscovery::run($this->plan, $this->config, $ref->to(), $values->discoverUpTo);

        return new self($this->plan, $this->config, $this->keys, $this->budget, [$ref->to(), $known]);
    }

    /**
     * A row for each group, in order of first appearance: the keys, then the aggregations. Those are expressions of
     * aggregates and keys, given as an array or one by one. `as()` or a string key names one.
     *
     * @param ScalarFunction|AggregatingFunction|array<array-key, ScalarFunction|AggregatingFunction> ...$aggregations
     */
    public function aggregate(mixed ...$aggregations): DataFrame
    {
        $aggregations = Arguments::aggregations(Arguments::flat($aggregations));

        if ($this->pivot !== null && count($aggregations) !== 1) {
            throw new InvalidArgumentException(
                'pivot() needs exactly one aggregation, but got ' . count($aggregations) . '.',
            );
        }

        if ($aggregations === [] && $this->keys === []) {
            throw new InvalidArgumentException('aggregate() needs at least one aggregation, such as count().');
        }

        return new DataFrame(
            $this->plan->then($this->plain($aggregations) ?? $this->composed($aggregations)),
            $this->config,
        );
    }

    /**
     * @param list<ScalarFunction|AggregatingFunction> $aggregations
     * @return ?Node null unless the keys are columns, and the aggregations aggregates of columns
     */
    private function plain(array $aggregations): ?Node
    {
        [$keys, $aggregates] = [Arguments::references($this->keys), []];

        foreach ($aggregations as $given) {
            $aggregate = $given instanceof AggregateExpression ? $given->plain() : $given;

            if (
                !$aggregate instanceof AggregatingFunction || str_contains((string) $aggregate->reference()?->to(), '.')
            ) {
                return null;
            }

            $aggregates[] = $aggregate;
        }

        return match (true) {
            $keys === null => null,
            $this->pivot === null => new Aggregate($keys, $aggregates, $this->budget),
            $aggregates === [], str_contains($this->pivot[0], '.') => null,
            default => new Pivot($keys, $this->pivot[0], $this->pivot[1], $aggregates[0], $this->budget),
        };
    }

    /** @param list<ScalarFunction|AggregatingFunction> $aggregations */
    private function composed(array $aggregations): Node
    {
        $composer = new Composer($this->plan->isSorted, $this->config->budget('repartition'));

        return $this->pivot === null
            ? $composer->aggregate($this->keys, $aggregations, $this->budget)
            : $composer->pivot($this->keys, $this->pivot[0], $this->pivot[1], $aggregations[0], $this->budget);
    }
}
