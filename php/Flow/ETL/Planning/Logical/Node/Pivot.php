<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Aggregate\Collect;
use Flow\ETL\Functions\Aggregate\First;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Choice\MatchCondition;
use Flow\ETL\Functions\Choice\When;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Operators\Aggregate\GroupByAggregationProcessor;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\Transformer\PivotTransformer;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;

/**
 * Groups twice: by the keys and the pivot column, which gives a row for each cell, and then by the keys alone.
 *
 * @internal
 */
final class Pivot implements Node
{
    /** Testing every cell against every value needs no step of its own, but its cost grows with the square of their number. */
    private const MOST_TESTED_VALUES = 64;

    /** @param list<Reference> $keys */
    public function __construct(
        private readonly array $keys,
        private readonly string $column,
        private readonly PivotValues $values,
        private readonly AggregatingFunction $aggregation,
        private readonly Budget $budget,
    ) {}

    public function details(): array
    {
        return [
            GroupByAggregationProcessor::line(array_map(static fn(Reference $key): string => $key->to(), $this->keys)),
            "Pivot: {$this->column}",
            'Changes columns: ' . implode(', ', $this->names()),
        ];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        $keys = array_map(static fn(Reference $key): Reference => new ColumnReference($key->name()), $this->keys);
        $taken = [...array_map(static fn(Reference $key): string => $key->name(), $keys), ...$this->names()];
        $pivot = new ColumnReference(Temporary::name('pivot value', $taken));
        $cell = new ColumnReference(Temporary::name('pivot cell', $taken));

        $cells = $this->cells($pivot->column)->steps($input, $afterWrite);
        $named = self::output($cells)->names();
        $rename = Projection::rename(self::output($cells), $named[count($named) - 1], $cell->column);
        $cells = self::withOneZero([...$cells, $rename], $keys);
        $physicals = $this->values->physicals($input->get($this->column)->type());

        return [
            ...$cells,
            ...(
                count($this->names()) > self::MOST_TESTED_VALUES
                    ? $this->byLists(self::output($cells), $keys, $pivot, $cell, $physicals)
                    : $this->byTests(self::output($cells), $keys, $pivot, $cell, $physicals)
            ),
        ];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $this->cells($this->column)->needs($wanted, $input);
    }

    /** @return list<string> of the new columns */
    private function names(): array
    {
        return $this->values->names(array_map(static fn(Reference $key): string => $key->name(), $this->keys));
    }

    private function cells(string $alias): Aggregate
    {
        return new Aggregate(
            [...$this->keys, new ColumnReference($this->column, $alias)],
            [$this->aggregation],
            $this->budget,
        );
    }

    /**
     * @param list<Reference> $keys
     * @param array<int, mixed> $physicals
     * @return list<Step>
     */
    private function byTests(
        Schema $cells,
        array $keys,
        ColumnReference $pivot,
        Reference $cell,
        array $physicals,
    ): array {
        $type = $cells->get($pivot->column)->type();
        $steps = [];
        $gathered = [];

        foreach ($this->names() as $position => $name) {
            $holds = match (true) {
                !array_key_exists($position, $physicals) => new Literal(false),
                $physicals[$position] === null => $pivot->isNull(),
                default => $pivot->equals(Literal::ofPhysical($type, $physicals[$position])),
            };
            $case = new MatchCondition($holds, $cell);
            $step = new ScalarFunctionTransformer($cells, $name, When::of([$case], null));
            $steps[] = $step;
            $cells = $step->output();
            $gathered[] = new First(new ColumnReference($name, $name), ignoresNulls: true);
        }

        return [...$steps, ...(new Aggregate($keys, $gathered, $this->budget))->steps($cells, afterWrite: false)];
    }

    /**
     * @param list<Reference> $keys
     * @param array<int, mixed> $physicals
     * @return list<Step>
     */
    private function byLists(Schema $cells, array $keys, Reference $pivot, Reference $cell, array $physicals): array
    {
        $lists = [new Collect($pivot->as($pivot->to())), new Collect($cell->as($cell->to()))];
        $steps = (new Aggregate($keys, $lists, $this->budget))->steps($cells, afterWrite: false);

        return [...$steps, new PivotTransformer(self::output($steps), $this->names(), $physicals)];
    }

    /**
     * A group shows the zero that came first, 0.0 or -0.0, and a spill may change which cell that is.
     *
     * @param non-empty-list<Step> $steps
     * @param list<Reference> $keys
     *
     * @return non-empty-list<Step>
     */
    private static function withOneZero(array $steps, array $keys): array
    {
        foreach ($keys as $key) {
            $cells = self::output($steps);

            if (ColumnKind::of($cells->get($key->name())->type()) === ColumnKind::Float) {
                $steps[] = new ScalarFunctionTransformer(
                    $cells,
                    $key->name(),
                    (new ColumnReference($key->name()))->plus(0.0),
                );
            }
        }

        return $steps;
    }

    /** @param non-empty-list<Step> $steps */
    private static function output(array $steps): Schema
    {
        return $steps[count($steps) - 1]->output();
    }
}
