<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Explain;

use Closure;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Planning\Logical\Estimates;
use Flow\ETL\Planning\Logical\Format;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\JoinEach;
use Flow\ETL\Planning\Logical\Plan;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;
use Flow\ETL\Planning\Planner;

/**
 * Takes a plan to the stage that is asked for.
 *
 * @internal
 */
final class Explainer
{
    /**
     * @param Closure(PhysicalPlan): (Closure(PhysicalPlan): Placement) $placements of each node of a plan
     * @param bool $isSplit whether it is for a cluster, so that the usual stage shows what stays local too
     */
    public function __construct(
        private readonly LogicalPlan $plan,
        private readonly Trigger $trigger,
        private readonly Planner $planner,
        private readonly Closure $placements,
        private readonly bool $isSplit,
    ) {}

    public function plan(): Plan
    {
        return new Plan($this->print(...), $this->estimate(...));
    }

    private function print(Stage $stage, Format $format): string
    {
        $root = match ($stage) {
            Stage::unoptimized => LogicalOutline::of($this->plan, $this->trigger),
            Stage::optimized => LogicalOutline::of($this->optimized(), $this->trigger),
            Stage::physical, Stage::execution => $this->physical($stage),
        };

        return (
            Printer::print($root, $format)
            . ($this->isSplit && $stage === Stage::optimized ? "\n" . $this->print(Stage::execution, $format) : '')
        );
    }

    private function estimate(): Statistics
    {
        return (new Estimates())->of($this->planner->optimize($this->plan));
    }

    private function optimized(): LogicalPlan
    {
        [$known, $later] = JoinEach::split($this->plan);
        $plan = $this->planner->optimize($known);

        foreach ($later as $part) {
            $plan = $part->over($plan);
        }

        return $plan;
    }

    private function physical(Stage $stage): Item
    {
        [$known, $later] = JoinEach::split($this->plan);
        $plan = $this->planner->plan($known);
        $root = $stage === Stage::physical
            ? PhysicalOutline::of($plan)
            : PhysicalOutline::placed($plan, ($this->placements)($plan));

        return (
            $later === []
                ? $root
                : new Item(
                    $root->title,
                    [
                        'Then: '
                        . Expressions::shortName($later[0]->node)
                        . ', in PHP; it and all after it are planned while the frame runs',
                    ],
                    $root->inputs,
                )
        );
    }
}
