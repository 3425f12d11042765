<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Processor;

use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\NeverNull;
use Flow\ETL\Kernels\GroupTable;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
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

    /** Null for the run's budget. */
    public readonly ?int $memoryBytes;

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
        $this->memoryBytes = $budget->limit;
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
        $types = array_map(fn(int $key): Type => $this->input->all()[$key]->type(), $this->keys);
        $table = $types === [] ? null : new GroupTable($types);
        $accumulators = array_map(
            fn(AggregatingFunction $aggregation): Accumulator => $aggregation->accumulator($this->input),
            $this->aggregations,
        );

        foreach ($batches as $rows) {
            $read = static fn(int $index): array => $rows->columnAt($index)->physicals();
            $groups = $table?->assign(array_map($read, $this->keys)) ?? array_fill(0, max(0, $rows->count()), 0);

            foreach ($this->arguments as $index => $argument) {
                // To count rows is to count a column that is never null.
                $accumulators[$index]->add($groups, $argument === null ? $groups : $read($argument));
            }
        }

        foreach ($this->result($table, $accumulators, $backend)->chunks(self::BATCH_SIZE) as $chunk) {
            yield $chunk;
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

    /** @param list<Accumulator> $accumulators */
    private function result(?GroupTable $table, array $accumulators, Backend $backend): Rows
    {
        $count = $table?->count() ?? 1;
        $values = $table?->keys() ?? [];

        foreach ($accumulators as $accumulator) {
            $blank = array_fill(0, $count, $accumulator instanceof NeverNull ? $accumulator->blank() : null);
            $values[] = array_values(array_replace($blank, $accumulator->results()));
        }

        $columns = [];

        foreach ($this->output->all() as $index => $definition) {
            $columns[] = $backend->column($definition->type(), $values[$index]);
        }

        return Rows::of($this->output, $columns, $count);
    }
}
