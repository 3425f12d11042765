<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Aggregate\NumberAggregate;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Operators\Processor\GroupByAggregationProcessor;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;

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
        private readonly Budget $budget = new Budget(),
    ) {}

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
