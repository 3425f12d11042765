<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Functions\Window\FrameBound;
use Flow\ETL\Functions\Window\RangeFrame;
use Flow\ETL\Kernels\Window\Frame;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Sort\SortColumn;

/** The rows that a window function sees. It is immutable, so one window can be the start of several. */
final class Window
{
    /**
     * @internal
     * @var list<string> the columns of `$partitionKeys`, once the planner has made each a column
     */
    public readonly array $partitions;

    /**
     * @internal
     * @var list<SortColumn> likewise, of `$sortKeys`
     */
    public readonly array $order;

    /**
     * @internal
     * @param list<ScalarFunction> $partitionKeys
     * @param list<SortExpression> $sortKeys
     * @param Frame|array{FrameBound, FrameBound}|null $frame rows, or the ends of a range
     */
    public function __construct(
        private readonly array $partitionKeys = [],
        private readonly array $sortKeys = [],
        private readonly Frame|array|null $frame = null,
    ) {
        $this->partitions = array_map(Expressions::print(...), $partitionKeys);
        $this->order = array_map(static fn(SortExpression $key): SortColumn => $key->column(), $sortKeys);
    }

    /** @internal */
    public static function required(mixed $window): self
    {
        return $window instanceof self ? $window : throw Misuse::of($window);
    }

    /**
     * Has a function see only the rows with the same values of these columns or expressions.
     *
     * @param string|ScalarFunction $ref
     * @param string|ScalarFunction ...$refs
     */
    public function partitionBy(mixed $ref, mixed ...$refs): self
    {
        return new self(array_map(Expressions::ofColumn(...), [
            $ref,
            ...array_values($refs),
        ]), $this->sortKeys, $this->frame);
    }

    /**
     * Orders each partition; a bare column or expression sorts ascending, with nulls first.
     *
     * @param string|ScalarFunction|SortColumn|SortExpression $column
     * @param string|ScalarFunction|SortColumn|SortExpression ...$columns
     */
    public function orderBy(mixed $column, mixed ...$columns): self
    {
        return new self($this->partitionKeys, array_map(SortExpression::of(...), [
            $column,
            ...array_values($columns),
        ]), $this->frame);
    }

    /** Both ends are included. Without it, a frame is the whole partition or, if ordered, its start through the row's ties. */
    public function rowsBetween(FrameBound $start, FrameBound $end): self
    {
        return new self($this->partitionKeys, $this->sortKeys, $start->through($end));
    }

    /** As `rowsBetween()`, but by the value of the order's column, as in `preceding(6, 'days')`. `current_row()` includes its ties. */
    public function rangeBetween(FrameBound $start, FrameBound $end): self
    {
        $start->requireBefore($end, 'rangeBetween');

        return new self($this->partitionKeys, $this->sortKeys, [$start, $end]);
    }

    /** @internal */
    public function frame(Schema $input): Frame|RangeFrame
    {
        return is_array($this->frame)
            ? new RangeFrame($this->frame[0], $this->frame[1], $input, $this->order)
            : $this->frame ?? new Frame(null, null, throughTies: $this->order !== []);
    }

    /** @internal Whether a frame can hold just some of the rows that tie. */
    public function splitsTies(): bool
    {
        return $this->frame instanceof Frame && ($this->frame->start !== null || $this->frame->end !== null);
    }

    /**
     * @internal
     * @return list<ScalarFunction> what it partitions by, and then what it orders by
     */
    public function keys(): array
    {
        return [...$this->partitionKeys, ...array_column($this->sortKeys, 'function')];
    }

    /**
     * @internal
     * @param list<string|ScalarFunction> $keys in place of those of `keys()`
     */
    public function withKeys(array $keys): self
    {
        $partitions = array_map(Expressions::ofColumn(...), array_slice($keys, 0, count($this->partitionKeys)));
        $order = array_map(
            static fn(SortExpression $key, string|ScalarFunction $by): SortExpression => $key->by($by),
            $this->sortKeys,
            array_slice($keys, count($partitions)),
        );

        return new self($partitions, $order, $this->frame);
    }

    /** @internal Its partitions and its order, as SQL has them. */
    public function toString(): string
    {
        $order = array_map(static fn(SortColumn $key): string => $key->toString(), $this->order);

        return implode(' ', [
            ...($this->partitions === [] ? [] : ['PARTITION BY ' . implode(', ', $this->partitions)]),
            ...($order === [] ? [] : ['ORDER BY ' . implode(', ', $order)]),
        ]);
    }
}
