<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Aggregate;

use Flow\ETL\Functions\Aggregate\CountDistinct;
use Flow\ETL\Functions\Aggregate\Quantile;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Kernels\Footprint;
use Flow\ETL\Kernels\Interpolation;
use Flow\ETL\Operators\Sort\ExternalSort;
use Flow\ETL\Operators\Spill\Piles;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Sort\SortColumn;

/**
 * Aggregates one group whose rows do not fit a load. It may still keep little, as a count of a few distinct values does.
 * If it keeps too much, quantiles and distinct counts are taken from copies of their columns, by a sort and a grouping.
 *
 * @internal
 */
final class LargeGroup
{
    /** Kept values are copied and sorted to give a result. */
    private const COPIES_OF_KEPT_VALUES = 3;

    /** The values of a column that are not null, under its position. */
    private readonly Piles $copies;

    /** @var array<int, array<int, Interpolation>> by the position of the column, and then of the aggregate */
    private array $quantiles = [];

    /** @var array<int, int> the column of each distinct count */
    private array $counted = [];

    public function __construct(
        private readonly GroupByAggregationProcessor $step,
    ) {
        $this->copies = new Piles($step->budget);

        foreach ($step->aggregations as $index => $aggregation) {
            $column = (int) $step->arguments[$index];

            if ($aggregation instanceof Quantile) {
                $this->quantiles[$column][$index] = $aggregation->accumulator($step->input())->interpolation;
            } elseif ($aggregation instanceof CountDistinct) {
                $this->counted[$index] = $column;
            }
        }
    }

    /** @param iterable<Rows> $batches */
    public function aggregate(iterable $batches): Rows
    {
        [$groups, $budget, $isReleased] = [new Groups($this->step), $this->step->budget, false];
        // The rows come from the spill and no other step runs meanwhile, so what the process gains is what the group keeps.
        $start = memory_get_usage();

        try {
            foreach ($batches as $rows) {
                $before = memory_get_usage();
                $this->copy($rows);
                $start += memory_get_usage() - $before;
                $groups->add($rows);
                $footprint = Footprint::of($rows);
                $needed = static fn(): int => (memory_get_usage() - $start - $footprint) * self::COPIES_OF_KEPT_VALUES;

                if (!$isReleased && !$budget->hasRoomFor($needed())) {
                    $groups->release(array_keys(array_replace($this->counted, ...$this->quantiles)));
                    $isReleased = true;
                }

                $budget->requireRoom($needed(), 'The values that the aggregates keep for one group');
            }

            return $groups->result($isReleased ? $this->results() : []);
        } finally {
            $this->copies->clear();
        }
    }

    private function copy(Rows $rows): void
    {
        foreach (array_unique([...array_keys($this->quantiles), ...$this->counted]) as $column) {
            $values = $rows->columnAt($column);
            $present = array_filter($values->physicals(), static fn(mixed $value): bool => $value !== null);

            if ($present !== []) {
                $alone = Rows::of($this->schema($column), [$values], $rows->count());
                $this->copies->add($column, $alone->gather(array_keys($present)));
            }
        }
    }

    /** @return array<int, int|float|string|null> by the position of the aggregate */
    private function results(): array
    {
        $results = array_map($this->distinct(...), $this->counted);

        foreach ($this->quantiles as $column => $quantiles) {
            $results += $this->interpolated($column, $quantiles);
        }

        return $results;
    }

    private function distinct(int $column): int
    {
        $schema = $this->schema($column);
        $step = new GroupByAggregationProcessor(
            $schema,
            [new ColumnReference($schema->names()[0])],
            [],
            $this->step->budget,
        );
        $count = 0;

        foreach ((new HashAggregate($step))->run($this->copies->read($column)) as $values) {
            $count += $values->count();
        }

        return $count;
    }

    /**
     * @param array<int, Interpolation> $quantiles
     * @return array<int, float|string|null>
     */
    private function interpolated(int $column, array $quantiles): array
    {
        [$count, $schema, $passed, $neighbours] = [$this->copies->count($column), $this->schema($column), 0, []];

        if ($count < 1) {
            return array_fill_keys(array_keys($quantiles), null);
        }

        $lows = array_map(static fn(Interpolation $quantile): int => $quantile->place($count)[0], $quantiles);
        $sort = new ExternalSort($schema, [new SortColumn($schema->names()[0])], $this->step->budget);

        foreach ($sort->run($this->copies->read($column), new PhpBackend()) as $rows) {
            /** @var list<int|float|string> $numbers */
            $numbers = $rows->columnAt(0)->physicals();

            foreach ($lows as $low) {
                $neighbours[$low] ??= $numbers[$low - $passed] ?? null;
                $neighbours[$low + 1] ??= $numbers[$low + 1 - $passed] ?? null;
            }

            $passed += $rows->count();
        }

        $nth = static fn(int $place): int|float|string|null => $neighbours[$place] ?? null;

        return array_map(static fn(Interpolation $quantile): float|string => $quantile->among(
            $count,
            $nth,
        ), $quantiles);
    }

    private function schema(int $column): Schema
    {
        return new Schema($this->step->input()->all()[$column]);
    }
}
