<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Aggregate;

use Flow\ETL\Kernels\Footprint;
use Flow\ETL\Kernels\RowKeys;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Spill\Buckets;
use Flow\ETL\Operators\Spill\Intake;
use Flow\ETL\Operators\Spill\KeyedLoads;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Aggregates within a budget. A group always gets its rows in input order, so spilling changes no value.
 *
 * Once the groups fill the budget no new ones are admitted. Rows of the others are spilled to buckets, and each
 * bucket is then aggregated in the same way. Aggregates that keep values, such as a median, grow even without new
 * groups, so for them it is the input that is cut into loads of whole groups.
 *
 * @internal
 */
final class HashAggregate
{
    /** A hash entry for each key column, and one more to tell admitted groups from others. */
    private const BYTES_PER_KEY = 96;

    private const BYTES_PER_AGGREGATE = 48;

    /** At worst every row starts a group, and so a list in each aggregate that keeps values. */
    private const BYTES_PER_LIST = 192;

    public function __construct(
        private readonly GroupByAggregationProcessor $step,
    ) {}

    /**
     * @param iterable<Rows> $batches
     * @return Generator<int, Rows> of any size
     */
    public function run(iterable $batches): Generator
    {
        $step = $this->step;
        $growing = (new Groups($step))->growing();
        $bytesPerRow = KeyedLoads::BYTES_PER_ROW + ($growing * self::BYTES_PER_LIST);

        return $growing === 0
            ? $this->byAdmission($batches, 0)
            : $this->byLoad((new KeyedLoads($step->input(), $step->keys, $step->budget, $bytesPerRow))->of($batches));
    }

    /**
     * @param iterable<Rows> $batches
     * @return Generator<int, Rows>
     */
    private function byAdmission(iterable $batches, int $depth): Generator
    {
        $step = $this->step;
        $groups = new Groups($step);
        $buckets = new Buckets($step->keys, $step->budget, $depth);

        try {
            $buckets->fill(
                new Intake($this->admit($batches, $groups), $step->input(), $step->budget, Buckets::BYTES_PER_ROW),
            );
            $result = $groups->result();
            unset($groups);

            yield from $result->chunks(Processor::BATCH_SIZE);

            unset($result);

            foreach ($buckets->piles->numbers() as $pile) {
                yield from $this->byAdmission($buckets->piles->read($pile), $depth + 1);
            }
        } finally {
            $buckets->piles->clear();
        }
    }

    /**
     * @param iterable<Rows> $batches
     * @return Generator<int, Rows> the rows whose group found no room
     */
    private function admit(iterable $batches, Groups $groups): Generator
    {
        $step = $this->step;
        $bytesPerGroup =
            (self::BYTES_PER_KEY * (count($step->keys) + 1)) + (self::BYTES_PER_AGGREGATE * count($step->aggregations));
        $bytes = 0;
        $admitted = null;

        foreach (Intake::cut($batches, $step->budget->batchSize) as $rows) {
            if ($admitted === null) {
                $before = $groups->count();
                $groups->add($rows);

                if ($groups->count() > $before) {
                    $bytes +=
                        ($groups->count() - $before) * ($bytesPerGroup + intdiv(Footprint::of($rows), $rows->count()));
                    $admitted = $step->budget->isFilledBy($bytes) ? $groups->keySet() : null;
                }

                continue;
            }

            [$known, $others] = [[], []];

            foreach (RowKeys::grouping($rows, $step->keys) as $row => $key) {
                if (isset($admitted[$key])) {
                    $known[] = $row;
                } else {
                    $others[] = $row;
                }
            }

            $groups->add($rows->gather($known));

            yield $rows->gather($others);
        }
    }

    /**
     * @param iterable<Rows|Generator<int, Rows>> $loads
     * @return Generator<int, Rows>
     */
    private function byLoad(iterable $loads): Generator
    {
        $isEmpty = true;

        foreach ($loads as $load) {
            $isEmpty = false;

            yield from $this->aggregateLoad($load)->chunks(Processor::BATCH_SIZE);
        }

        if ($isEmpty) {
            yield (new Groups($this->step))->result();
        }
    }

    /** @param Rows|Generator<int, Rows> $load */
    private function aggregateLoad(Rows|Generator $load): Rows
    {
        if (!$load instanceof Rows) {
            return (new LargeGroup($this->step))->aggregate($load);
        }

        $groups = new Groups($this->step);
        $groups->add($load);

        return $groups->result();
    }
}
