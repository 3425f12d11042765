<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Join;

use Flow\ETL\Kernels\JoinTable;
use Flow\ETL\Kernels\RowKeys;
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
    public const BYTES_PER_ROW = 144;

    /** @var list<JoinTable> one for each alternative */
    private readonly array $tables;

    /** @var array<int, bool> empty unless the join keeps unmatched right rows */
    private array $matched;

    public function __construct(
        private readonly JoinLayout $layout,
        private readonly Rows $rows,
    ) {
        $this->tables = array_map(
            static fn(array $keys): JoinTable => new JoinTable(RowKeys::matching($rows, $keys)),
            $layout->keysByAlternative($layout->rightKeys),
        );
        $this->matched = array_fill(0, $layout->type->keepsUnmatchedRight() ? max(0, $rows->count()) : 0, false);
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
        $keys = array_map(static fn(array $columns): array => RowKeys::matching(
            $left,
            $columns,
        ), $this->layout->keysByAlternative($this->layout->leftKeys));

        if (!$type->hasRightColumns()) {
            $unmatched = $this->absent($keys);

            if ($isComplete) {
                yield self::leftOnly($this->layout, $left, $unmatched);
            }

            return $unmatched;
        }

        [$leftRows, $rightRows, $unmatched] = [[], [], []];
        $padding = $isComplete && $type->keepsUnmatchedLeft() ? [JoinTable::END] : [];

        foreach ($keys[0] as $row => $key) {
            $matches = count($keys) === 1 ? $this->tables[0]->rows($key) : $this->union($keys, $row);

            if ($matches === []) {
                $unmatched[] = $row;
                $matches = $padding;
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

        return $unmatched;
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

        return $this->layout->pairs($left, $leftRows, $this->rows, $rightRows);
    }

    /**
     * @param list<list<int|string|null>> $keys
     * @return list<int>
     */
    private function absent(array $keys): array
    {
        $absent = array_keys($keys[0]);

        foreach ($this->tables as $alternative => $table) {
            foreach ($keys[$alternative] as $row => $key) {
                if ($key !== null && isset($table->first[$key])) {
                    unset($absent[$row]);
                }
            }
        }

        return array_values($absent);
    }

    /**
     * @param list<list<int|string|null>> $keys
     * @return list<int>
     */
    private function union(array $keys, int $row): array
    {
        $matches = [];

        foreach ($this->tables as $alternative => $table) {
            $matches += array_flip($table->rows($keys[$alternative][$row]));
        }

        ksort($matches);

        return array_keys($matches);
    }
}
