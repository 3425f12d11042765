<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Aggregate\Count;
use Flow\ETL\Functions\Aggregate\Filtered;
use Flow\ETL\Functions\Aggregate\Quantile;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Throwable;
use TypeError;

/** What `sum()`, `count()` and the other aggregates return: an expression, for `aggregate()` or, with `over()`, for a row. */
final class AggregateExpression extends Shorthand implements AggregatingFunction, WindowFunction
{
    /** What computes it, given a column that holds the operand and is named as that prints. */
    private readonly AggregatingFunction $aggregate;

    /**
     * @param ?ScalarFunction $operand null for a count of rows
     * @param Closure(Reference): AggregatingFunction $make
     */
    private function __construct(
        private readonly string $function,
        /** @internal */
        public readonly ?ScalarFunction $operand,
        private readonly Closure $make,
        /** @internal */
        public readonly ?string $alias,
        /** @internal */
        public readonly ?ScalarFunction $condition = null,
    ) {
        $this->aggregate = $operand === null
            ? new Count(name: $alias)
            : $make(new ColumnReference(Expressions::print($operand), $alias));
        $this->nest();
    }

    /**
     * @internal
     * @param Closure(Reference): AggregatingFunction $make the aggregate of a column, named by the column's alias if it has one
     */
    public static function of(string $function, mixed $operand, Closure $make): self
    {
        $operand = $operand === null && $function === 'count' ? null : Expressions::ofColumn($operand);

        try {
            return new self($function, $operand, $make, $operand === null ? null : Expressions::alias($operand));
        } catch (Throwable $failure) {
            // An option has its type checked by the aggregate's constructor.
            throw $failure instanceof TypeError ? Misuse::ofOption() : $failure;
        }
    }

    /** Names the result. */
    public function as(string $alias): self
    {
        return new self($this->function, $this->operand, $this->make, $alias, $this->condition);
    }

    /**
     * Has it see only the rows for which the condition is true. The operand is not computed for the others.
     *
     * @param ScalarFunction $condition
     */
    public function filter(mixed $condition): self
    {
        $condition = Expressions::required($condition);
        $all = $this->condition === null ? $condition : new All($this->condition, $condition);

        return new self($this->function, $this->operand, $this->make, $this->alias, $all);
    }

    /**
     * Computes it for each row, from the rows of the window's frame.
     *
     * @param Window $window
     * @return WindowExpression not declared, or PHP would load that class for every aggregate
     */
    public function over(mixed $window): WindowFunction
    {
        return $this->aggregate instanceof WindowFunction
            ? (new WindowExpression($this, alias: $this->alias))->over($window)
            : throw new InvalidArgumentException(
                "{$this->function}() cannot be computed over a window. Compute it with groupBy(), and join() the result.",
            );
    }

    public function reference(): ?Reference
    {
        return $this->aggregate->reference();
    }

    /** @internal */
    public function definition(Schema $input): Definition
    {
        return $this->aggregate->definition($input);
    }

    /** @internal */
    public function accumulator(Schema $input): Accumulator
    {
        return $this->aggregate->accumulator($input);
    }

    /** @internal What computes it, if it reads one column of all rows, or just counts them. */
    public function plain(): ?AggregatingFunction
    {
        $isPlain = $this->condition === null && ($this->operand === null || $this->operand instanceof Reference);

        return $isPlain ? $this->aggregate : null;
    }

    /**
     * The same value, from an aggregate without a condition.
     *
     * @internal
     * @param Closure(self): ScalarFunction $compute gives the result of that aggregate
     */
    public function unfiltered(Closure $compute): ScalarFunction
    {
        if ($this->condition === null) {
            return $compute($this);
        }

        $filtered = new Filtered($this->aggregate, $this->make);
        $operand = $filtered->operand($this->operand, $this->condition);

        return $filtered->result($compute(new self($this->function, $operand, $filtered->make(...), null)));
    }

    /**
     * @internal
     * @param ?string $column holds the operand
     */
    public function reading(?string $column, string $name): AggregatingFunction
    {
        return $column === null ? new Count(name: $name) : ($this->make)(new ColumnReference($column, $name));
    }

    public function settle(): never
    {
        throw new InvalidArgumentException(
            "{$this->function}() needs a window here, since {$this->toString()} is an aggregate. Add ->over(window()), or give it to aggregate() and read its result with ref().",
        );
    }

    public function children(): array
    {
        return array_values(array_filter([$this->operand, $this->condition]));
    }

    public function withChildren(array $children): static
    {
        $operand = $this->operand === null ? null : array_shift($children);

        return new self($this->function, $operand, $this->make, $this->alias, $children[0] ?? null);
    }

    public function toString(): string
    {
        return (
            "{$this->function}("
            . ($this->operand === null ? '' : Expressions::print($this->operand))
            . (
                $this->aggregate instanceof Quantile && $this->function === 'quantile'
                    ? ", {$this->aggregate->fraction}"
                    : ''
            )
            . ($this->condition === null ? ')' : ') FILTER (WHERE ' . Expressions::print($this->condition) . ')')
        );
    }
}
