<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Closure;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Transformer\ExpandTransformer;
use Flow\ETL\Operators\Transformer\PivotTransformer;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\RowIndexStep;
use Flow\ETL\Operators\Transformer\ScalarFunctionFilterTransformer;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Runtime\Spark\Sql\LiteralSql;
use Flow\ETL\Runtime\Spark\Sql\OrderKey;
use Flow\ETL\Runtime\Spark\Sql\ScalarSql;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use Flow\ETL\Values\Schema\ColumnKind;

/**
 * The steps that take one row at a time.
 *
 * @internal
 */
final class RowSteps
{
    /** @param Closure(Demand): Relation $input */
    public static function project(Projection $step, Demand $demand, Closure $input): Relation
    {
        if ($step->onlyRenames) {
            return $input($demand);
        }

        $rows = $input($demand->through(static fn(int $column): int => $step->indexes[$column]));

        return $rows->select(array_map(static fn(int $index): string => $rows->columns[$index], $step->indexes));
    }

    /** @param Closure(Demand): Relation $input */
    public static function filter(ScalarFunctionFilterTransformer $step, Demand $demand, Closure $input): Relation
    {
        $rows = $input($demand)->closed();

        return $rows->where(ScalarSql::filter(self::repeatable($step->function), $rows->scope($step->input())));
    }

    /** @param Closure(Demand): Relation $input */
    public static function column(ScalarFunctionTransformer $step, Demand $demand, Closure $input): Relation
    {
        $rows = $input($demand->without($step->index));
        $scope = $rows->scope($step->input());
        $read = Expressions::columns(self::repeatable($step->function));

        return $rows->reading($read === null ? null : array_map($scope->column(...), $read))->put(
            $step->index,
            ScalarSql::column($step, $scope),
        );
    }

    /** @param Closure(Demand): Relation $input */
    public static function index(RowIndexStep $step, Demand $demand, Closure $input): Relation
    {
        $rows = $input($demand->ordered());
        $position = $step->output()->indexOf($step->transformer->column);

        if ($step->onlyRises) {
            $rows = $rows->numbered();
            $rows = $rows->select(array_replace($rows->columns, [$position => $rows->position()]));
        } else {
            $rows = $rows->reading();
            $shift = $step->transformer->startFrom->value - 1;
            $rows = $rows->put($position, "CAST({$rows->place()} AS BIGINT) + {$shift}")->closed();
        }

        $numbered = $rows->orderedBy([new OrderKey($rows->columns[$position])], isNumbered: true);
        $numbered->rowNumber = $rows->columns[$position];

        return $numbered;
    }

    /** @param Closure(Demand): Relation $input */
    public static function expand(ExpandTransformer $step, Demand $demand, Closure $input): Relation
    {
        $rows = $input(array_reduce(
            $step->lists,
            static fn(Demand $rest, int $list): Demand => $rest->without($list),
            $demand,
        ))->closed();
        $lists = [];

        foreach ($step->lists as $list) {
            $lists[$list] = ColumnKind::of($step->input()->all()[$list]->type()) === ColumnKind::List
                ? $rows->columns[$list]
                : throw new Unsendable('it expands what is no list');
        }

        [$place, $item] = $rows->script->columns(2);
        $sizes = implode(', ', array_map(static fn(string $list): string => "size({$list})", $lists));
        $exploded = count($lists) === 1 ? implode('', $lists) : "array_repeat(0, greatest({$sizes}))";
        $from = "{$rows->table()} LATERAL VIEW posexplode({$exploded}) items AS {$place}, {$item}";
        $items = (new Relation($rows->script, $from, $rows->columns))->orderedBy(
            $demand->seesOrder ? [...$rows->order, new OrderKey($place)] : [],
        );
        $items->bytes = $rows->bytes;

        foreach ($lists as $position => $list) {
            $items = $items->put($position, count($lists) === 1 ? $item : "get({$list}, {$place})");
        }

        return $items;
    }

    /** @param Closure(Demand): Relation $input */
    public static function spread(PivotTransformer $step, Demand $demand, Closure $input): Relation
    {
        $rows = $input($demand->through(static fn(int $column): ?int => $column < $step->keyCount
            ? $column
            : null))->reading();
        [$labels, $cells] = array_slice($rows->columns, $step->keyCount);

        for ($position = $step->keyCount; $position < $step->output()->count(); $position++) {
            $number = $position - $step->keyCount;
            $place = match (true) {
                !array_key_exists($number, $step->values) => '0',
                $step->values[$number] === null => "array_position(transform({$labels}, label -> label IS NULL), TRUE)",
                default => "array_position({$labels}, "
                    . LiteralSql::of($step->valueType, $step->values[$number], $rows->script->arguments)
                    . ')',
            };
            $rows = $rows->put($position, "get({$cells}, CAST({$place} AS INT) - 1)");
        }

        return $rows;
    }

    /** Spark evaluates a row again for each write, and after it has lost a worker. */
    private static function repeatable(ScalarFunction $function): ScalarFunction
    {
        return $function->deterministic() || Expressions::columns($function) === null
            ? $function
            : throw new Unsendable('it gives another value each time');
    }
}
