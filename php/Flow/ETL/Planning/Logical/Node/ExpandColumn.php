<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Arrays\Elements;
use Flow\ETL\Functions\Arrays\Expand;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Operators\Transformer\ExpandTransformer;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Logical\ColumnNodes;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/**
 * A `withColumn()` that holds `expand()`. Each one becomes a temporary list column, one step turns the
 * lists into rows, and the rest of the expression then reads their elements as ordinary columns.
 *
 * @internal
 */
final class ExpandColumn implements Node
{
    /** @param ?list<string> $wanted the only columns that are used downstream; null for all */
    public function __construct(
        private readonly string|Definition $column,
        public readonly ScalarFunction $function,
        private readonly ?array $wanted = null,
    ) {}

    /** @param list<string> $wanted */
    public function keeping(array $wanted): self
    {
        return new self($this->column, $this->function, $wanted);
    }

    /** @return list<string> the columns that it adds or replaces */
    public function changes(): array
    {
        return ColumnNodes::names($this->column, $this->function);
    }

    public function details(): array
    {
        return [
            'Column: ' . ColumnNodes::name($this->column) . ' = ' . Expressions::print($this->function),
            ...($this->wanted === null ? [] : ['Keeps only: ' . implode(', ', $this->wanted)]),
            'Changes columns: ' . implode(', ', $this->changes()),
        ];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        $steps = [];
        $schema = $input;
        $lists = [];

        foreach (ColumnNodes::expandsIn($this->function) as $id => $expand) {
            TypeErrors::requireNoExpand('another expand()', $expand->operand);
            $lists[$id] = Temporary::name(Expressions::print($expand), [...$schema->names(), ...$this->changes()]);
            $step = new ScalarFunctionTransformer($schema, $lists[$id], new Elements($expand));
            $steps[] = $step;
            $schema = $step->output();
        }

        $rest = self::reading($lists, $this->function);
        $kept = array_values(array_intersect($input->names(), $this->wanted ?? $input->names()));

        // A column that is carried along is copied for every element, which for the list itself is quadratic.
        $prune = Projection::prune($schema, [
            ...array_diff($kept, $this->changes()),
            ...(Expressions::columns($rest) ?? $schema->names()),
        ]);
        $expansion = new ExpandTransformer($prune->output(), array_map(
            $prune->output()->indexOf(...),
            array_values($lists),
        ));
        $after = ColumnNodes::of($this->column, $rest)->steps($expansion->output(), $afterWrite);
        $names = [...$kept, ...array_diff($this->changes(), $kept)];

        return [
            ...$steps,
            $prune,
            $expansion,
            ...$after,
            Projection::select($after[count($after) - 1]->output(), array_map(ColumnReference::of(...), $names)),
        ];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [
            ...array_intersect($wanted, $input->names()),
            ...(Expressions::columns($this->function) ?? $input->names()),
        ];
    }

    /** @param array<int, string> $columns what to read in place of each expand, by its object id */
    private static function reading(array $columns, ScalarFunction $function): ScalarFunction
    {
        return match (true) {
            $function instanceof Expand => new ColumnReference($columns[spl_object_id($function)]),
            $function->children() === [] => $function,
            default => $function->withChildren(array_map(
                static fn(ScalarFunction $child): ScalarFunction => self::reading($columns, $child),
                $function->children(),
            )),
        };
    }
}
