<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

/**
 * Says that a row counts only if a column's value is among the keys of a held input.
 *
 * @internal
 */
final class KeyTransfer
{
    public readonly HoldStep $step;

    /**
     * @param PhysicalPlan $held ends with that step
     * @param bool $readsText whether the column is text and the keys are not, so that only partitions can be tested
     */
    public function __construct(
        public readonly string $column,
        public readonly PhysicalPlan $held,
        public readonly string $keys,
        public readonly bool $readsText,
    ) {
        assert($held->operator instanceof HoldStep, 'Only a held input gives keys.');
        $this->step = $held->operator;
    }

    public function to(string $column): self
    {
        return new self($column, $this->held, $this->keys, $this->readsText);
    }

    public function toString(): string
    {
        return "{$this->column} in {$this->keys} of input {$this->step->number}";
    }
}
