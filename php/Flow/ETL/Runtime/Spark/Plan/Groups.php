<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Closure;
use Flow\ETL\Operators\Aggregate\GroupByAggregationProcessor;
use Flow\ETL\Operators\Processor\RepartitionProcessor;
use Flow\ETL\Operators\Processor\WindowProcessor;
use Flow\ETL\Operators\Transformer\DropDuplicatesTransformer;
use Flow\ETL\Runtime\Spark\Sql\AggregateSql;
use Flow\ETL\Runtime\Spark\Sql\OrderKey;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use Flow\ETL\Runtime\Spark\Sql\WindowSql;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/**
 * The steps that bring equal keys together. Their groups come in order of first appearance, which is the least
 * position among a group's rows.
 *
 * @internal
 */
final class Groups
{
    /** @param Closure(Demand): Relation $input */
    public static function aggregate(GroupByAggregationProcessor $step, Demand $demand, Closure $input): Relation
    {
        $schema = $step->input();
        $hasTwins = static fn(int $key): bool => Keys::hasTwins($schema->all()[$key]->type());
        $outer = $demand->through(static fn(int $column): ?int => $step->keys[$column] ?? null);
        $isOrdered = $outer->seesOrderAcross($step->keys);
        $needsOrder =
            $isOrdered
            || array_filter($step->aggregations, AggregateSql::needsOrder(...)) !== []
            || array_filter($step->keys, $hasTwins) !== [];

        $rows = $input($demand->gathered($needsOrder, $isOrdered ? $outer->ties : $step->keys));
        $rows = $needsOrder ? $rows->ascending() : $rows->reading();
        $keys = Keys::of($rows, $schema, $step->keys);
        $values = [];

        foreach ($keys as $place => $key) {
            $values[] = $hasTwins($step->keys[$place]) ? "min_by({$key}, {$rows->position()})" : $key;
        }

        foreach ($step->aggregations as $function) {
            $values[] = AggregateSql::of($function, $rows->scope($schema));
        }

        return self::grouped($rows, $keys, $values, $isOrdered);
    }

    /** @param Closure(Demand): Relation $input */
    public static function distinct(DropDuplicatesTransformer $step, Demand $demand, Closure $input): Relation
    {
        $schema = $step->input();
        $isOrdered = $demand->seesOrderAcross($step->keys);
        $twins = array_filter($schema->all(), static fn(Definition $column): bool => Keys::hasTwins($column->type()));
        $ties = $isOrdered ? array_intersect($demand->ties, $step->keys) : $step->keys;

        // Any row of a key will do.
        if ($twins === [] && count(array_unique($step->keys)) === $schema->count()) {
            $rows = $input(
                $isOrdered ? $demand->ordered($ties) : new Demand(false, $demand->seesBatches, $demand->isBuildSide),
            );
            $rows = $isOrdered ? $rows->ascending() : $rows->reading();

            return self::grouped($rows, Keys::of($rows, $schema, $step->keys), $rows->columns, $isOrdered);
        }

        $rows = $input($demand->ordered($ties))->reading();
        [$rows, $place] = $rows->compute($rows->place(Keys::of($rows, $schema, $step->keys)));

        return $rows->closed([$place])->where("{$place} = 1");
    }

    /** @param Closure(Demand): Relation $input */
    public static function window(WindowProcessor $step, Demand $demand, Closure $input): Relation
    {
        $schema = $step->input();
        $outer = $demand->without($step->index);
        $isOrdered = $outer->seesOrderAcross($step->keys);
        $rows = $input($demand->gathered(
            $demand->seesOrder || $step->call->seesTies(),
            $isOrdered
                ? array_intersect($outer->ties, $step->keys)
                : [...$step->keys, ...Keys::positions($schema, $step->order)],
        ));
        $rows = $isOrdered ? $rows->ascending() : $rows->reading();
        $order = Keys::order($rows, $schema, $step->order);
        $value = WindowSql::of($step, $rows->scope($schema));
        $rows = self::together($rows, $schema, $step->keys, $order, $isOrdered)->put($step->index, $value);

        return ($demand->seesOrder ? $rows : $rows->orderedBy([]))->closed();
    }

    /** @param Closure(Demand): Relation $input */
    public static function repartition(RepartitionProcessor $step, Demand $demand, Closure $input): Relation
    {
        $rows = $input($demand->gathered($demand->seesOrder));

        return match (true) {
            $demand->seesBatches => throw new Unsendable('it gives PHP a batch for each key'),
            $demand->seesOrder => self::together($rows->ascending(), $step->input(), $step->keys, [], true)->closed(),
            default => $rows,
        };
    }

    /**
     * @param list<int> $keys
     * @param list<OrderKey> $within the order of a partition's rows
     * @param bool $isOrdered whether the order of the partitions shows
     */
    private static function together(
        Relation $rows,
        Schema $schema,
        array $keys,
        array $within,
        bool $isOrdered,
    ): Relation {
        $partition = Relation::partitionBy(Keys::of($rows, $schema, $keys));

        if (!$isOrdered) {
            return $rows->orderedBy([...$within, ...$rows->order]);
        }

        [$placed, $first] = $rows->compute("min({$rows->position()}) OVER ({$partition})");

        return $placed->orderedBy([new OrderKey($first), ...$within, ...$rows->order]);
    }

    /**
     * @param list<string> $keys
     * @param list<string> $values
     */
    private static function grouped(Relation $rows, array $keys, array $values, bool $isOrdered): Relation
    {
        $script = $rows->script;
        $columns = $script->columns(count($values));
        $items = array_map(static fn(string $sql, string $name): string => "{$sql} AS {$name}", $values, $columns);
        $first = $script->column();
        $items = $isOrdered ? [...$items, "min({$rows->position()}) AS {$first}"] : $items;
        $select =
            $rows->sql($items === [] ? ['count(*)'] : $items)
            . ($keys === [] ? '' : ' GROUP BY ' . implode(', ', $keys));
        $groups = new Relation($script, $script->table($select), $columns);

        return $isOrdered ? $groups->orderedBy([new OrderKey($first)], $rows->isNumbered) : $groups;
    }
}
