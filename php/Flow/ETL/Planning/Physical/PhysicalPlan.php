<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Operators\Step;
use Flow\ETL\Planning\Tree;
use Flow\ETL\Values\Schema;

/**
 * A bound operator and the plans of its inputs: none for a scan, any number for a union, the left and the right side
 * for a join, the rows and the side chain for a branch, and one for any other step.
 *
 * @internal
 */
final class PhysicalPlan extends Tree
{
    /** @param list<self> $inputs */
    public function __construct(
        public readonly Scan|Concat|Step $operator,
        array $inputs = [],
    ) {
        parent::__construct($inputs);
    }

    public function then(Step ...$steps): self
    {
        $plan = $this;

        foreach ($steps as $step) {
            $plan = new self($step, [$plan]);
        }

        return $plan;
    }

    /** The operator of a node above the first of a spine. */
    public function step(): Step
    {
        return $this->operator instanceof Step
            ? $this->operator
            : throw new InvalidLogicException('A source is not a step.');
    }

    public function output(): Schema
    {
        return $this->operator->output();
    }

    /**
     * @param bool $withBuildSides whether to enter the right sides of joins, each of which is a run of its own
     * @return list<Scan|Concat|Step> each after those of its inputs
     */
    public function operators(bool $withBuildSides = true): array
    {
        $operators = [];

        foreach ($this->spine() as $node) {
            $others = match (true) {
                $node->operator instanceof JoinStep && !$withBuildSides => [],
                default => array_slice($node->inputs, $node->startsStream() ? 0 : 1),
            };

            foreach ($others as $input) {
                array_push($operators, ...$input->operators($withBuildSides));
            }

            $operators[] = $node->operator;
        }

        return $operators;
    }

    protected function startsStream(): bool
    {
        return !$this->operator instanceof Step;
    }
}
