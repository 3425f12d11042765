<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Lowering;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\AggregateExpression;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Named;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;
use WeakMap;

/**
 * Splits the expressions of an `aggregate()` in three: what is computed for each row, the aggregates of those columns, and
 * what is computed from their results and the keys.
 *
 * @internal
 */
final class GroupLowering
{
    private readonly Lowering $rows;

    /** @var list<Reference> */
    private array $keys = [];

    /** @var list<AggregatingFunction> */
    private array $aggregates = [];

    /** @var list<string> the columns of the groups */
    private array $names = [];

    /** @var WeakMap<ScalarFunction, ScalarFunction> what stands for each key and aggregate after the grouping */
    private WeakMap $grouped;

    /** @param list<ScalarFunction> $keys */
    public function __construct(
        private readonly Schema $input,
        array $keys,
        private readonly Budget $budget,
        private readonly Budget $windowBudget,
    ) {
        $this->rows = new Lowering($input, $windowBudget, keepsOrder: true);
        /** @var WeakMap<ScalarFunction, ScalarFunction> */
        $this->grouped = new WeakMap();

        foreach ($keys as $key) {
            $name = Expressions::name($key);
            $this->names[] = $name;
            $this->keys[] = new ColumnReference($this->rows->column($key, 'groupBy()'), $name);
            $this->grouped[$key instanceof Named ? $key->operand : $key] = new ColumnReference($name);
        }
    }

    /**
     * @param list<ScalarFunction|AggregatingFunction> $aggregations
     * @param ?string $name for the only result, in place of its own
     * @return list<Node>
     */
    public function nodes(array $aggregations, ?string $name = null): array
    {
        $results = array_map(
            static fn(Reference $key): ScalarFunction => new ColumnReference($key->name()),
            $this->keys,
        );

        foreach ($aggregations as $aggregation) {
            $results[] = $aggregation instanceof ScalarFunction
                ? new Named($this->result($aggregation), $name ?? $this->name($aggregation))
                : $this->ready($aggregation, $name);
        }

        if ($this->keys === [] && $this->aggregates === []) {
            throw new InvalidArgumentException('aggregate() needs at least one aggregation, such as count().');
        }

        $group = new Aggregate($this->keys, $this->aggregates, $this->budget);
        $groups = $this->rows->output($group);

        return [
            ...$this->rows->then($group),
            ...(new Lowering($groups, $this->windowBudget, keepsOrder: true))->selecting($results),
        ];
    }

    /** The expression in terms of the groups' columns. */
    private function result(ScalarFunction $function): ScalarFunction
    {
        return match (true) {
            isset($this->grouped[$function]) => $this->grouped[$function],
            $function instanceof AggregateExpression => $this->grouped[$function] = $this->aggregate($function),
            $function instanceof Reference => $this->key($function->to()),
            $function->children() === [] => $function,
            default => $function->withChildren(array_map($this->result(...), $function->children())),
        };
    }

    private function aggregate(AggregateExpression $function): ScalarFunction
    {
        array_map(static fn(ScalarFunction $child) => self::requireNoAggregate(
            $function,
            $child,
        ), $function->children());
        $this->rows->requireCondition($function->condition);
        $name = Temporary::name($function->toString(), $this->names);
        $this->names[] = $name;

        return $function->unfiltered(function (AggregateExpression $all) use ($name): ScalarFunction {
            $column = $all->operand === null ? null : $this->rows->column($all->operand, 'an aggregate');
            $this->aggregates[] = $all->reading($column, $name);

            return new ColumnReference($name);
        });
    }

    private function key(string $column): ColumnReference
    {
        $names = array_map(static fn(Reference $key): string => $key->name(), $this->keys);

        if (in_array($column, $names, true)) {
            return new ColumnReference($column);
        }

        foreach ($this->keys as $key) {
            if ($key->to() === $column) {
                return new ColumnReference($key->name());
            }
        }

        // A mistyped name is the likelier mistake.
        $this->rows->expression(new ColumnReference($column));

        throw new InvalidArgumentException(
            "aggregate() gives one row for each group, so \"{$column}\" must be a key of groupBy() or stand inside an aggregate, such as first('{$column}').",
        );
    }

    /** The result's name: as it was given, else a column's with the aggregate's suffix, else as it prints. */
    private function name(ScalarFunction $function): string
    {
        $plain = $function instanceof AggregateExpression ? $function->plain() : null;

        return $plain?->definition($this->rows->output())->name() ?? Expressions::name($function);
    }

    private function ready(AggregatingFunction $aggregate, ?string $name): ScalarFunction
    {
        $this->aggregates[] = $aggregate;
        $own = $aggregate->definition($this->input)->name();
        $this->names[] = $own;

        return new ColumnReference($own, $name);
    }

    private static function requireNoAggregate(AggregateExpression $outer, ScalarFunction $function): void
    {
        if ($function instanceof AggregateExpression) {
            throw new InvalidArgumentException(
                "Aggregates cannot be nested, as in {$outer->toString()}. Aggregate the result of one aggregate() in a second, or add ->over(window()) to the outer one.",
            );
        }

        foreach ($function->children() as $child) {
            self::requireNoAggregate($outer, $child);
        }
    }
}
