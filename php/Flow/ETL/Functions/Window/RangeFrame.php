<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Window;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Kernels\Window\Layout;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\ETL\Values\SortOrder;

/**
 * A frame that reaches by the value of the order's key. A null key reaches only its ties, and no other key reaches it.
 *
 * @internal
 */
final class RangeFrame
{
    public readonly ?Definition $key;

    public readonly bool $descending;

    /** @var array{Reach|'unbounded'|'ties', Reach|'unbounded'|'ties'} */
    public readonly array $ends;

    /** @param list<SortColumn> $order */
    public function __construct(FrameBound $start, FrameBound $end, Schema $input, array $order)
    {
        $this->key = count($order) === 1 ? $input->get($order[0]->column) : null;
        $this->descending = ($order[0] ?? null)?->order === SortOrder::DESC;
        $this->ends = [$this->reach($start, isEnd: false), $this->reach($end, isEnd: true)];
    }

    /** @return array{list<int>, list<int>} for each row, the first row of its frame and the first after it */
    public function edges(Rows $rows, Layout $layout): array
    {
        $starts = $this->seek($rows, $layout, isEnd: false);

        return [
            $starts,
            array_map(
                static fn(int $start, int $end): int => max($start, $end),
                $starts,
                $this->seek($rows, $layout, isEnd: true),
            ),
        ];
    }

    /** @return Reach|'unbounded'|'ties' */
    private function reach(FrameBound $bound, bool $isEnd): Reach|string
    {
        return match (true) {
            $bound->isUnbounded() => 'unbounded',
            $bound->distance === 0 => 'ties',
            $this->key === null => throw new InvalidArgumentException(
                "rangeBetween() with {$bound->text} needs a window that is ordered by one column. Give orderBy() just that one, or use rowsBetween().",
            ),
            ColumnKind::of($this->key->type()) === ColumnKind::Null => 'ties',
            default => Reach::of($bound, $this->key, $isEnd, $this->descending),
        };
    }

    /**
     * Each edge is sought from the one before. That can be backwards: a month before 30 and 31 March is the same day.
     *
     * @return list<int>
     */
    private function seek(Rows $rows, Layout $layout, bool $isEnd): array
    {
        $reach = $this->ends[(int) $isEnd];
        $column = $reach instanceof Reach && $this->key !== null ? $rows->column($this->key->name()) : null;
        /** @var list<int|float|string|null> $keys */
        $keys = $column?->take($layout->positions)->physicals() ?? [];
        $kind = $column === null ? ColumnKind::Null : ColumnKind::of($column->type());
        $add = $reach instanceof Reach ? $reach->adding() : null;
        $before = [$this->descending ? 1 : -1, ...($isEnd ? [0] : [])];
        $partitions = $layout->partitions();
        [$edges, $edge, $start, $end] = [[], 0, 0, 0];

        foreach ($reach === 'unbounded' ? $partitions : $layout->ties() as $first => $after) {
            [$start, $end] = isset($partitions[$first]) ? [$first, $partitions[$first]] : [$start, $end];

            if ($add === null || !isset($keys[$first])) {
                $edge = $isEnd ? $after : $first;
            } else {
                $bound = [$add($keys[$first])];
                $edge = $first > $start && isset($keys[$first - 1]) ? $edge : $first;
                $isBefore = static fn(int $row): bool => in_array(
                    Ordering::signs($kind, [$keys[$row]], $bound, 1)[0],
                    $before,
                    true,
                );

                while ($edge < $end && isset($keys[$edge]) && $isBefore($edge)) {
                    $edge++;
                }

                while ($edge > $start && isset($keys[$edge - 1]) && !$isBefore($edge - 1)) {
                    $edge--;
                }
            }

            for ($row = $first; $row < $after; $row++) {
                $edges[] = $edge;
            }
        }

        return $edges;
    }
}
