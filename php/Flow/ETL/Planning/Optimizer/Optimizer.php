<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\Node\Count;
use Flow\ETL\Planning\Logical\Node\ExpandColumn;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Offset;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\Union;
use Flow\ETL\Planning\Logical\Node\WindowColumn;
use Flow\ETL\Planning\Optimizer\Rule\BuildOnSmallerSide;
use Flow\ETL\Planning\Optimizer\Rule\CombineLimits;
use Flow\ETL\Planning\Optimizer\Rule\CombineSortAndLimit;
use Flow\ETL\Planning\Optimizer\Rule\CombineWindowAndFilter;
use Flow\ETL\Planning\Optimizer\Rule\CombineWindows;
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
use ReflectionClass;

/** Applies each rule once, in order. `new Optimizer()` has none, so a frame runs as it is written. */
final class Optimizer
{
    /**
     * The default rules, each with the nodes that it needs. It is loaded only for a plan that has them all.
     *
     * @var array<class-string<Rule>, list<class-string>>
     */
    private const DEFAULT = [
        ShareFrames::class => [Join::class],
        CombineLimits::class => [Limit::class],
        CombineSortAndLimit::class => [Sort::class, Limit::class],
        CombineWindowAndFilter::class => [WindowColumn::class, Filter::class],
        CombineWindows::class => [WindowColumn::class],
        PushFilterThroughGroup::class => [Filter::class, Aggregate::class],
        PushFilterThroughJoin::class => [Filter::class, Join::class],
        PushFilterThroughUnion::class => [Filter::class, Union::class],
        PushFilterIntoSource::class => [Filter::class],
        PushOffsetIntoSource::class => [Offset::class],
        PushLimitIntoSource::class => [Limit::class],
        CountFromStatistics::class => [Count::class],
        PushProjectionIntoExpand::class => [ExpandColumn::class],
        PushProjectionThroughJoin::class => [Join::class],
        PushProjectionIntoSource::class => [],
        BuildOnSmallerSide::class => [Join::class],
        PassKeyFilters::class => [Join::class],
    ];

    /** @var list<Rule|class-string<Rule>> the default ones by their classes */
    private array $rules;

    public function __construct(Rule ...$rules)
    {
        $this->rules = array_values($rules);
    }

    public static function default(): self
    {
        return self::of(array_keys(self::DEFAULT));
    }

    /** @return list<Rule> */
    public function rules(): array
    {
        return array_map(self::made(...), $this->rules);
    }

    /** Adds rules at the end. */
    public function with(Rule ...$rules): self
    {
        return self::of([...$this->rules, ...array_values($rules)]);
    }

    /** @param Rule|class-string<Rule> ...$rules */
    public function without(Rule|string ...$rules): self
    {
        $classOf = static fn(Rule|string $rule): string => is_string($rule) ? $rule : $rule::class;
        $classes = array_map($classOf, $rules);

        return self::of(array_filter(
            $this->rules,
            static fn(Rule|string $rule): bool => !in_array($classOf($rule), $classes, true),
        ));
    }

    /** @internal Without the rules that change when or how often a step meets a row, which an error handler would see. */
    public function inWrittenOrder(): self
    {
        return self::of(array_filter(
            $this->rules,
            static fn(Rule|string $rule): bool => !is_a($rule, WholePlanRule::class, allow_string: true),
        ));
    }

    /** @internal */
    public function optimize(LogicalPlan $plan): LogicalPlan
    {
        [$waiting, $nodes] = [[], array_unique(array_map(get_class(...), $plan->nodes()))];
        $due = array_filter(
            $this->rules,
            static fn(Rule|string $rule): bool => !is_string($rule) || array_diff(self::DEFAULT[$rule], $nodes) === [],
        );

        foreach (array_map(self::made(...), $due) as $rule) {
            if ($rule instanceof WholePlanRule) {
                [$plan, $waiting] = [$rule->apply(self::descend($plan, $waiting)), []];
            } else {
                $waiting[] = $rule;
            }
        }

        return self::descend($plan, $waiting);
    }

    /** @param array<int, Rule|class-string<Rule>> $rules */
    private static function of(array $rules): self
    {
        $optimizer = new self();
        $optimizer->rules = array_values($rules);

        return $optimizer;
    }

    /** @param Rule|class-string<Rule> $rule */
    private static function made(Rule|string $rule): Rule
    {
        return is_string($rule) ? (new ReflectionClass($rule))->newInstance() : $rule;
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
