<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Optimizer\Rule\BuildOnSmallerSide;
use Flow\ETL\Planning\Optimizer\Rule\CombineLimits;
use Flow\ETL\Planning\Optimizer\Rule\CombineSortAndLimit;
use Flow\ETL\Planning\Optimizer\Rule\CountFromStatistics;
use Flow\ETL\Planning\Optimizer\Rule\PassKeyFilters;
use Flow\ETL\Planning\Optimizer\Rule\PushFilterIntoSource;
use Flow\ETL\Planning\Optimizer\Rule\PushFilterThroughGroup;
use Flow\ETL\Planning\Optimizer\Rule\PushFilterThroughJoin;
use Flow\ETL\Planning\Optimizer\Rule\PushFilterThroughUnion;
use Flow\ETL\Planning\Optimizer\Rule\PushLimitIntoSource;
use Flow\ETL\Planning\Optimizer\Rule\PushOffsetIntoSource;
use Flow\ETL\Planning\Optimizer\Rule\PushProjectionIntoExpand;
use Flow\ETL\Planning\Optimizer\Rule\PushProjectionIntoSource;
use Flow\ETL\Planning\Optimizer\Rule\PushProjectionThroughJoin;
use Flow\ETL\Planning\Optimizer\Rule\ShareFrames;

/** Applies each rule once, in order. `new Optimizer()` has none, so a frame runs as it is written. */
final class Optimizer
{
    /** @var list<Rule> */
    private readonly array $rules;

    public function __construct(Rule ...$rules)
    {
        $this->rules = array_values($rules);
    }

    public static function default(): self
    {
        return new self(
            new ShareFrames(),
            new CombineLimits(),
            new CombineSortAndLimit(),
            new PushFilterThroughGroup(),
            new PushFilterThroughJoin(),
            new PushFilterThroughUnion(),
            new PushFilterIntoSource(),
            new PushOffsetIntoSource(),
            new PushLimitIntoSource(),
            new CountFromStatistics(),
            new PushProjectionIntoExpand(),
            new PushProjectionThroughJoin(),
            new PushProjectionIntoSource(),
            new BuildOnSmallerSide(),
            new PassKeyFilters(),
        );
    }

    /** @return list<Rule> */
    public function rules(): array
    {
        return $this->rules;
    }

    /** Adds rules at the end. */
    public function with(Rule ...$rules): self
    {
        return new self(...$this->rules, ...array_values($rules));
    }

    /** @param Rule|class-string<Rule> ...$rules */
    public function without(Rule|string ...$rules): self
    {
        $classes = array_map(static fn(Rule|string $rule): string => is_string($rule) ? $rule : $rule::class, $rules);

        return new self(...array_filter(
            $this->rules,
            static fn(Rule $rule): bool => !in_array($rule::class, $classes, true),
        ));
    }

    /** @internal Without the rules that change when or how often a step meets a row, which an error handler would see. */
    public function inWrittenOrder(): self
    {
        return new self(...array_filter($this->rules, static fn(Rule $rule): bool => !$rule instanceof WholePlanRule));
    }

    /** @internal */
    public function optimize(LogicalPlan $plan): LogicalPlan
    {
        $waiting = [];

        foreach ($this->rules as $rule) {
            if ($rule instanceof WholePlanRule) {
                [$plan, $waiting] = [$rule->apply(self::descend($plan, $waiting)), []];
            } else {
                $waiting[] = $rule;
            }
        }

        return self::descend($plan, $waiting);
    }

    /**
     * From the result down, so that what a rule has moved into an input moves on from there.
     *
     * @param list<Rule> $rules
     */
    private static function descend(LogicalPlan $plan, array $rules): LogicalPlan
    {
        foreach ($rules as $rule) {
            $plan = $rule->apply($plan);
        }

        return $rules === []
            ? $plan
            : $plan->mapInputs(static fn(LogicalPlan $input): LogicalPlan => self::descend($input, $rules));
    }
}
