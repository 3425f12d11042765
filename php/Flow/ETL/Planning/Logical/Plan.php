<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Closure;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Planning\Explain\Item;
use Flow\ETL\Planning\Explain\LogicalOutline;
use Flow\ETL\Planning\Explain\PhysicalOutline;
use Flow\ETL\Planning\Explain\Printer;
use Flow\ETL\Planning\Logical\Node\JoinEach;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;
use Flow\ETL\Planning\Planner;

/** What `explain()` returns. A stage is worked out when it is asked for, so the unoptimized one touches no file. */
final class Plan
{
    /**
     * @internal
     * @param Closure(PhysicalPlan): Placement $placements of one node
     */
    public function __construct(
        private readonly LogicalPlan $plan,
        private readonly Trigger $trigger,
        private readonly Planner $planner,
        private readonly Closure $placements,
    ) {}

    public function toString(Stage $stage = Stage::optimized, Format $format = Format::tree): string
    {
        $root = match ($stage) {
            Stage::unoptimized => LogicalOutline::of($this->plan, $this->trigger),
            Stage::optimized => LogicalOutline::of($this->optimized(), $this->trigger),
            Stage::physical, Stage::execution => $this->physical($stage),
        };

        return Printer::print($root, $format);
    }

    /** @internal The rows and bytes that the optimizer expects of the result. */
    public function estimate(): Statistics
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
            : PhysicalOutline::placed($plan, $this->placements);

        return (
            $later === []
                ? $root
                : new Item(
                    $root->title,
                    ['Then: JoinEach, in PHP; it and all after it are planned while the frame runs'],
                    $root->inputs,
                )
        );
    }
}
