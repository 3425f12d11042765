<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Join;

use Flow\ETL\Kernels\JoinTable;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Right rows in memory, indexed by key, which remember whether they have been matched.
 *
 * @internal
 */
final class BuildSide
{
    /** A hash entry, a link of the chain, and a key if it has several columns. */
    private const BYTES_PER_ROW = 144;

    /** Two hash entries, a key, and the ranks and sorted values of two bounds. */
    private const BYTES_PER_LOOKUP = 320;

    private readonly JoinTable|ConditionIndex $index;

    /** @var array<int, bool> empty unless the join keeps unmatched right rows */
    private array $matched;

    public function __construct(
        private readonly JoinLayout $layout,
        private readonly Rows $rows,
    ) {
        $this->index = $layout->condition === null
            ? new JoinTable($layout->keys->ofRight($rows))
            : new ConditionIndex($layout->condition, $layout->type, $rows);
        $this->matched = array_fill(0, $layout->type->keepsUnmatchedRight() ? max(0, $rows->count()) : 0, false);
    }

    /** What a row takes beside its values. */
    public static function bytesPerRow(JoinLayout $layout): int
    {
        return $layout->condition === null
            ? self::BYTES_PER_ROW
            : self::BYTES_PER_LOOKUP * count($layout->condition->lookups);
    }

    /**
     * Joins a left batch, in small batches, since one left row can have any number of matches.
     *
     * @param bool $isComplete whether these are all right rows, so that a left row without a match here has none
     * @return Generator<int, Rows, mixed, list<int>> returns the left rows without a match
     */
    public function probe(Rows $left, bool $isComplete): Generator
    {
        $type = $this->layout->type;
        $padding = $isComplete && $type->keepsUnmatchedLeft() ? [JoinTable::END] : [];
        [$leftRows, $rightRows, $unmatched] = [[], [], []];
        $search = $this->index instanceof JoinTable ? $this->byKey($this->index, $left) : $this->index->matches($left);

        foreach ($search as $row => $matches) {
            if ($matches === []) {
                $unmatched[] = $row;
                $matches = $padding;
            } elseif (!$type->hasRightColumns()) {
                $matches = $isComplete && $type === JoinType::left_semi ? [JoinTable::END] : [];
            }

            foreach ($matches as $match) {
                $leftRows[] = $row;
                $rightRows[] = $match;

                if (count($leftRows) === Processor::BATCH_SIZE) {
                    yield $this->pairs($left, $leftRows, $rightRows);
                    [$leftRows, $rightRows] = [[], []];
                }
            }
        }

        yield $this->pairs($left, $leftRows, $rightRows);

        $failure = $search->getReturn();

        return $failure === null ? $unmatched : throw $failure;
    }

    /**
     * The left rows that a join gives without a right side: the matched ones of a semi join, else the unmatched ones.
     *
     * @param list<int> $unmatched
     */
    public static function leftOnly(JoinLayout $layout, Rows $left, array $unmatched): Rows
    {
        $kept = $layout->type === JoinType::left_semi
            ? array_keys(array_diff_key(range(0, $left->count() - 1), array_flip($unmatched)))
            : $unmatched;

        return $layout->alone($left->gather($kept), isLeft: true);
    }

    /** @return Generator<int, Rows> what a right or full join adds once every left row has been seen */
    public function unmatched(): Generator
    {
        foreach (array_chunk(array_keys($this->matched, false, true), Processor::BATCH_SIZE) as $rows) {
            yield $this->layout->alone($this->rows->gather($rows), isLeft: false);
        }
    }

    /**
     * @param list<int> $leftRows
     * @param list<int> $rightRows
     */
    private function pairs(Rows $left, array $leftRows, array $rightRows): Rows
    {
        foreach ($this->matched === [] ? [] : $rightRows as $row) {
            if ($row !== JoinTable::END) {
                $this->matched[$row] = true;
            }
        }

        return JoinLayout::gather(
            $this->layout->output,
            $this->layout->columns,
            [$left, $leftRows],
            [$this->rows, $rightRows],
        );
    }

    /** @return Generator<int, list<int>, mixed, null> the right rows of each left one */
    private function byKey(JoinTable $table, Rows $left): Generator
    {
        $takesAll = $this->layout->type->hasRightColumns();

        foreach ($this->layout->keys->ofLeft($left) as $row => $key) {
            $first = $key === null ? null : $table->first[$key] ?? null;

            yield $row => match (true) {
                $first === null => [],
                $takesAll => $table->rows($key),
                default => [$first],
            };
        }

        return null;
    }
}
