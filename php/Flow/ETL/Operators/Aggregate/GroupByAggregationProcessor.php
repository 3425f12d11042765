<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Aggregate;

use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows\BatchSize;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Generator;

/**
 * Gives a row for each group, in order of first appearance: the keys, then the aggregates.
 * With no keys there is one group, even for no rows.
 *
 * @internal
 */
final class GroupByAggregationProcessor implements Processor
{
    /** @var list<int> the position of each key in the input */
    public readonly array $keys;

    /** @var list<?int> the position of each aggregation's column in the input; null for a count of rows */
    public readonly array $arguments;

    private readonly Schema $output;

    /**
     * @param list<Reference> $groupBy
     * @param list<AggregatingFunction> $aggregations
     */
    public function __construct(
        private readonly Schema $input,
        array $groupBy,
        public readonly array $aggregations,
        public readonly Budget $budget,
    ) {
        $keys = Projection::select($input, $groupBy);
        $this->keys = $keys->indexes;
        $this->arguments = array_map(static function (AggregatingFunction $aggregation) use ($input): ?int {
            $column = $aggregation->reference()?->to();

            return $column === null ? null : $input->indexOf($column);
        }, $aggregations);
        $this->output = $keys->output()->add(...array_map(
            static fn(AggregatingFunction $aggregation): Definition => $aggregation->definition($input),
            $aggregations,
        ));
    }

    /** @param list<string> $keys */
    public static function line(array $keys): string
    {
        return 'Group by: ' . ($keys === [] ? 'every row' : implode(', ', $keys));
    }

    public function input(): Schema
    {
        return $this->input;
    }

    public function output(): Schema
    {
        return $this->output;
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        foreach (Batches::ofSize(
            (new HashAggregate($this))->run($batches),
            new BatchSize(self::BATCH_SIZE),
            new PhpBackend(),
        ) as $rows) {
            yield $rows->adoptedBy($backend);
        }
    }

    public function label(): string
    {
        return 'Processor: GroupByAggregationProcessor';
    }

    public function details(): array
    {
        return [
            self::line(array_map(fn(int $key): string => $this->input->names()[$key], $this->keys)),
            'Aggregations: ' . implode(', ', array_map(Expressions::shortName(...), $this->aggregations)),
            ...$this->budget->details(),
        ];
    }
}
