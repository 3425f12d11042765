<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Aggregate;

use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Growing;
use Flow\ETL\Kernels\Accumulator\NeverNull;
use Flow\ETL\Kernels\GroupTable;
use Flow\ETL\Kernels\RowKeys;
use Flow\ETL\Values\Column\PhpColumn;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;

/**
 * The groups seen so far, with the running state of each aggregate.
 *
 * @internal
 */
final class Groups
{
    private readonly ?GroupTable $table;

    /** @var array<int, Accumulator> by the position of the aggregate */
    private array $accumulators;

    public function __construct(
        private readonly GroupByAggregationProcessor $step,
    ) {
        $input = $step->input();
        $types = array_map(static fn(int $key): Type => $input->all()[$key]->type(), $step->keys);
        $this->table = $types === [] ? null : new GroupTable($types);
        $this->accumulators = array_map(
            static fn(AggregatingFunction $aggregation): Accumulator => $aggregation->accumulator($input),
            $step->aggregations,
        );
    }

    public function add(Rows $rows): void
    {
        $read = static fn(int $index): array => $rows->columnAt($index)->physicals();
        $groups = $this->table?->assign(array_map($read, $this->step->keys)) ?? array_fill(
            0,
            max(0, $rows->count()),
            0,
        );

        foreach ($this->accumulators as $index => $accumulator) {
            $argument = $this->step->arguments[$index];
            // To count rows is to count a column that is never null.
            $accumulator->add($groups, $argument === null ? $groups : $read($argument));
        }
    }

    /** @param list<int> $aggregates the positions of those that give up their state, and get their result elsewhere */
    public function release(array $aggregates): void
    {
        $this->accumulators = array_diff_key($this->accumulators, array_flip($aggregates));
    }

    /** @return non-negative-int */
    public function count(): int
    {
        return $this->table?->count() ?? 1;
    }

    /** How many of the aggregates keep values. */
    public function growing(): int
    {
        return count(array_filter(
            $this->accumulators,
            static fn(Accumulator $accumulator): bool => $accumulator instanceof Growing,
        ));
    }

    /** @return array<array-key, true> the key of each group, as RowKeys gives it */
    public function keySet(): array
    {
        $positions = array_keys($this->step->keys);
        $schema = new Schema(...array_slice($this->step->output()->all(), 0, count($positions)));

        return array_fill_keys(RowKeys::grouping($this->rows($schema, $this->table?->keys() ?? []), $positions), true);
    }

    /** @param array<int, mixed> $released the only group's result for each aggregate that was released */
    public function result(array $released = []): Rows
    {
        $values = $this->table?->keys() ?? [];

        foreach (array_keys($this->step->aggregations) as $index) {
            $accumulator = $this->accumulators[$index] ?? null;
            $blank = array_fill(0, $this->count(), $accumulator instanceof NeverNull ? $accumulator->blank() : null);
            $values[] = array_values(array_replace($blank, $accumulator?->results() ?? [$released[$index]]));
        }

        return $this->rows($this->step->output(), $values);
    }

    /** @param list<list<mixed>> $values */
    private function rows(Schema $schema, array $values): Rows
    {
        $columns = [];

        foreach ($schema->all() as $index => $definition) {
            $columns[] = new PhpColumn($definition->type(), $values[$index]);
        }

        return Rows::of($schema, $columns, $this->count());
    }
}
