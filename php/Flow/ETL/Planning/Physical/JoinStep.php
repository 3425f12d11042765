<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Join\HashJoin;
use Flow\ETL\Operators\Join\JoinLayout;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * A join. An engine runs the plans of both sides and calls `join()`.
 *
 * @internal
 */
final class JoinStep implements Processor
{
    /**
     * @param list<string> $lines the join as it was written, for `explain()`
     * @param bool $isMirrored whether its right side is the one that was written on the left
     */
    public function __construct(
        public readonly JoinLayout $layout,
        public readonly Budget $budget,
        private readonly array $lines,
        public readonly bool $isMirrored = false,
    ) {}

    public function input(): Schema
    {
        return $this->layout->left;
    }

    public function output(): Schema
    {
        return $this->layout->output;
    }

    /**
     * @param iterable<Rows> $left
     * @param iterable<Rows> $right
     * @return Generator<int, Rows>
     */
    public function join(iterable $left, iterable $right, Backend $backend): Generator
    {
        return (new HashJoin($this->layout, $this->budget))->run($left, $right, $backend);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        throw new InvalidLogicException('A join has two inputs, so an engine has to call join().');
    }

    /** @return list<ScalarFunction> what it evaluates for pairs of rows */
    public function functions(): array
    {
        $test = $this->layout->condition?->test;

        return $test === null ? [] : [$test->function];
    }

    public function label(): string
    {
        return 'Join: ' . match (true) {
            $this->layout->condition?->latest !== null => 'AsOfJoinProcessor',
            $this->layout->condition !== null => 'ConditionJoinProcessor',
            $this->layout->keys->left === [] => 'CrossJoinProcessor',
            default => 'HashJoinProcessor',
        };
    }

    public function details(): array
    {
        return [...$this->lines, ...($this->layout->condition->lines ?? []), ...$this->budget->details()];
    }
}
