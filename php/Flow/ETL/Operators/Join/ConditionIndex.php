<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Join;

use Closure;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Rows;
use Generator;
use Throwable;

/**
 * Finds the matches of a join on more than equal keys. Lookups give each left row its candidates, and a test may
 * then thin them out, for a few left rows at a time.
 *
 * @internal
 */
final class ConditionIndex
{
    /** @var non-empty-list<SortedRows> one for each lookup */
    private readonly array $sorted;

    private readonly bool $takesOne;

    public function __construct(
        private readonly JoinCondition $condition,
        JoinType $type,
        private readonly Rows $right,
    ) {
        $this->sorted = array_map(
            static fn(Lookup $lookup): SortedRows => new SortedRows($lookup, $right),
            $condition->lookups,
        );
        $this->takesOne = $condition->latest !== null || !$type->hasRightColumns() && $condition->test === null;
    }

    /** @return Generator<int, list<int>, mixed, ?Throwable> the right rows of each left one, in order, up to the one that the test fails on; returns that failure */
    public function matches(Rows $left): Generator
    {
        $searches = array_map(fn(SortedRows $sorted): Closure => $sorted->search(
            $left,
            $this->takesOne,
        ), $this->sorted);
        [$candidates, $count, $last] = [[], 0, $left->count() - 1];

        for ($row = 0; $row <= $last; $row++) {
            $found = [];

            foreach ($searches as $search) {
                $found += array_flip($search($row));
            }

            ksort($found);
            $candidates[$row] = array_keys($found);
            $count += count($found);

            if ($count >= Processor::BATCH_SIZE || $row === $last) {
                [$matches, $failure] = $this->tested($left, $candidates);

                yield from $matches;

                if ($failure !== null) {
                    return $failure;
                }

                [$candidates, $count] = [[], 0];
            }
        }

        return null;
    }

    /**
     * @param array<int, list<int>> $candidates by left row
     * @return array{array<int, list<int>>, ?Throwable}
     */
    private function tested(Rows $left, array $candidates): array
    {
        $test = $this->condition->test;

        if ($test === null) {
            return [$candidates, null];
        }

        [$matches, $leftRows] = [array_fill_keys(array_keys($candidates), []), []];
        $rightRows = array_merge(...$candidates);

        foreach ($candidates as $row => $found) {
            array_push($leftRows, ...array_fill(0, count($found), $row));
        }

        for ($start = 0; $start < count($leftRows); $start += 2 * Processor::BATCH_SIZE) {
            $lefts = array_slice($leftRows, $start, 2 * Processor::BATCH_SIZE);
            $rights = array_slice($rightRows, $start, 2 * Processor::BATCH_SIZE);
            $pairs = JoinLayout::gather($test->schema, $test->columns, [$left, $lefts], [$this->right, $rights]);
            [$verdicts, $failure] = $test->judge($pairs, new PhpBackend());

            foreach (array_keys($verdicts, true, true) as $pair) {
                $matches[$lefts[$pair]][] = $rights[$pair];
            }

            if ($failure !== null) {
                $before = $lefts[count($verdicts)] - (int) array_key_first($matches);

                return [array_slice($matches, 0, $before, preserve_keys: true), $failure];
            }
        }

        return [$matches, null];
    }
}
