<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Lowering;

use Closure;
use Flow\ETL\Functions\Aggregate\First;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\SortExpression;
use Flow\ETL\Functions\WindowExpression;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\ColumnNodes;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\Node\Composed;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Pivot;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\Unpivot;
use Flow\ETL\Planning\Logical\Node\Until;
use Flow\ETL\Planning\Logical\Node\WindowColumn;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Sort\SortColumn;

/**
 * Makes the node of a verb whose arguments no plain node takes: windows, paths, and expressions in place of columns.
 *
 * @internal
 */
final class Composer
{
    /** @param Budget $budget that of the windows */
    public function __construct(
        private readonly bool $isSorted,
        private readonly Budget $budget,
    ) {}

    public function withColumn(string|Definition $column, ScalarFunction $function): Composed
    {
        $isWindow = $function instanceof WindowExpression && $function->condition() === null;
        $plain = ColumnNodes::of($column, $function);

        return new Composed(
            $isWindow ? WindowColumn::class : $plain::class,
            $plain->details(),
            function (Schema $input) use ($column, $function, $isWindow): array {
                $lowering = new Lowering(
                    $input,
                    $this->budget,
                    $this->isSorted,
                    ColumnNodes::names($column, $function),
                );

                if ($isWindow && $function instanceof WindowExpression) {
                    $lowering->window($function, $column);

                    return $lowering->around();
                }

                return $lowering->around(ColumnNodes::of($column, $lowering->expression($function)));
            },
        );
    }

    public function filter(ScalarFunction $condition): Composed
    {
        return new Composed(Filter::class, (new Filter($condition))->details(), function (Schema $input) use (
            $condition,
        ): array {
            $lowering = new Lowering($input, $this->budget, $this->isSorted);

            return $lowering->around(new Filter($lowering->expression($condition)));
        });
    }

    public function until(ScalarFunction $condition): Composed
    {
        return new Composed(Until::class, (new Until($condition))->details(), function (Schema $input) use (
            $condition,
        ): array {
            $lowering = new Lowering($input, $this->budget, keepsOrder: true);

            return $lowering->around(new Until($lowering->expression($condition)));
        });
    }

    /** @param list<ScalarFunction> $columns */
    public function select(array $columns): Composed
    {
        return new Composed(
            Select::class,
            (new Select(array_map(self::printed(...), $columns)))->details(),
            fn(Schema $input): array => (new Lowering($input, $this->budget, $this->isSorted))->selecting($columns),
        );
    }

    /**
     * For a verb that reads its operands as columns, and passes on the columns that it does not read.
     *
     * @param list<ScalarFunction> $operands
     * @param Closure(list<Reference>): Node $node
     */
    public function reading(string $verb, array $operands, Closure $node): Composed
    {
        $printed = $node(array_map(self::printed(...), $operands));

        return new Composed($printed::class, $printed->details(), function (Schema $input) use (
            $verb,
            $operands,
            $node,
            $printed,
        ): array {
            $lowering = new Lowering(
                $input,
                $this->budget,
                keepsOrder: true,
                reserved: $printed instanceof Unpivot ? $printed->adds() : [],
            );

            return $lowering->around($node(array_map(
                static fn(ScalarFunction $operand): Reference => new ColumnReference(
                    $lowering->column($operand, $verb),
                    Expressions::name($operand),
                ),
                $operands,
            )));
        });
    }

    /** @param list<SortExpression> $keys */
    public function sort(array $keys, Budget $budget): Composed
    {
        $printed = new Sort(array_map(static fn(SortExpression $key): SortColumn => $key->column(), $keys), $budget);

        return new Composed(Sort::class, $printed->details(), function (Schema $input) use ($keys, $budget): array {
            $lowering = new Lowering($input, $this->budget, keepsOrder: true);
            $columns = array_map(static fn(SortExpression $key): SortColumn => $key->by($lowering->column(
                $key->function,
                'sortBy()',
            ))->column(), $keys);

            return $lowering->around(new Sort($columns, $budget));
        });
    }

    /**
     * @param list<ScalarFunction> $keys
     * @param list<ScalarFunction|AggregatingFunction> $aggregations
     */
    public function aggregate(array $keys, array $aggregations, Budget $budget): Composed
    {
        return new Composed(
            Aggregate::class,
            (new Aggregate(array_map(self::printed(...), $keys), []))->details(),
            fn(Schema $input): array => (new GroupLowering($input, $keys, $budget, $this->budget))->nodes(
                $aggregations,
            ),
        );
    }

    /**
     * Computes the cells as the groups of one more key, and then spreads them.
     *
     * @param list<ScalarFunction> $keys
     */
    public function pivot(
        array $keys,
        string $column,
        PivotValues $values,
        ScalarFunction|AggregatingFunction $aggregation,
        Budget $budget,
    ): Composed {
        $names = array_map(Expressions::name(...), $keys);
        $label = Temporary::name($column, $names);
        $cell = Temporary::name('pivot cell', [...$names, $label]);
        $pivot = new Pivot(
            array_map(ColumnReference::of(...), $names),
            $label,
            $values,
            new First(new ColumnReference($cell)),
            $budget,
        );
        $keys[] = new ColumnReference($column, $label);

        return new Composed(Pivot::class, $pivot->details(), fn(Schema $input): array => [
            ...(new GroupLowering($input, $keys, $budget, $this->budget))->nodes([$aggregation], $cell),
            $pivot,
        ]);
    }

    private static function printed(ScalarFunction $function): Reference
    {
        return new ColumnReference(Expressions::print($function), Expressions::alias($function));
    }
}
