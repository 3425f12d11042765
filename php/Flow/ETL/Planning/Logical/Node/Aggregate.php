<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Aggregate\Average;
use Flow\ETL\Functions\Aggregate\Count as CountFunction;
use Flow\ETL\Functions\Aggregate\CountDistinct;
use Flow\ETL\Functions\Aggregate\Max;
use Flow\ETL\Functions\Aggregate\Min;
use Flow\ETL\Functions\Aggregate\NumberAggregate;
use Flow\ETL\Functions\Aggregate\Quantile;
use Flow\ETL\Functions\Aggregate\Sum;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Operators\Aggregate\GroupByAggregationProcessor;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;

/** @internal */
final class Aggregate implements Node
{
    /**
     * @param list<Reference> $keys
     * @param list<AggregatingFunction> $aggregations
     */
    public function __construct(
        public readonly array $keys,
        private readonly array $aggregations,
        public readonly Budget $budget = new Budget(),
    ) {}

    public function with(AggregatingFunction $aggregation): self
    {
        return new self($this->keys, [...$this->aggregations, $aggregation], $this->budget);
    }

    /** @return list<string> */
    public function keyNames(): array
    {
        return array_map(static fn(Reference $key): string => $key->name(), $this->keys);
    }

    /** The input column behind an output column, if that is a key. */
    public function keyBehind(string $column): ?string
    {
        $position = array_search($column, $this->keyNames(), true);

        return $position === false ? null : $this->keys[$position]->to();
    }

    /** Whether the order of the input's rows decides nothing but that of the groups. */
    public function ignoresOrder(Schema $input): bool
    {
        // Of values that are equal, these show the first.
        $shown = $this->keys;

        foreach ($this->aggregations as $function) {
            if ($function instanceof Min || $function instanceof Max || $function instanceof Quantile) {
                $shown[] = $function->reference();
            } elseif (!in_array(
                $function::class,
                [Sum::class, Average::class, CountFunction::class, CountDistinct::class],
                true,
            )) {
                return false;
            }
        }

        return (
            array_filter(
                $shown,
                static fn(Reference $column): bool => !ColumnKind::of(
                    $input->get($column->to())->type(),
                )->hasOneFormOfEachValue(),
            ) === []
        );
    }

    public function details(): array
    {
        return [
            GroupByAggregationProcessor::line(array_map(static fn(Reference $key): string => $key->to(), $this->keys)),
            'Changes columns known only at run time',
        ];
    }

    /** @return non-empty-list<Step> */
    public function steps(Schema $input, bool $afterWrite): array
    {
        $needed = $this->needs([], $input);

        // Looked up before pruning, so that the error for a wrong name can suggest any column.
        array_map($input->indexOf(...), $needed);
        $prune = Projection::prune($input, $needed);

        [$steps, $schema, $aggregations] = [[$prune], $prune->output(), []];

        foreach ($this->aggregations as $aggregation) {
            $conversion = $aggregation instanceof NumberAggregate ? $aggregation->conversion($schema) : null;

            if ($aggregation instanceof NumberAggregate && $conversion !== null) {
                $numbers = Temporary::name('numbers', $schema->names());
                $aggregation = $aggregation->converted($schema, $numbers);
                $step = new ScalarFunctionTransformer($schema, $numbers, $conversion);
                [$steps[], $schema] = [$step, $step->output()];
            }

            $aggregations[] = $aggregation;
        }

        return [...$steps, new GroupByAggregationProcessor($schema, $this->keys, $aggregations, clone $this->budget)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        $arguments = array_map(
            static fn(AggregatingFunction $aggregation): ?Reference => $aggregation->reference(),
            $this->aggregations,
        );

        return array_map(static fn(Reference $column): string => $column->to(), [
            ...$this->keys,
            ...array_filter($arguments),
        ]);
    }
}
