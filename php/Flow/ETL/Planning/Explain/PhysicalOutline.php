<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Explain;

use Closure;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Step;
use Flow\ETL\Planning\Physical\BranchStep;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;

/**
 * Groups the steps into pipelines, each of which ends at a step that needs all of its input.
 *
 * @internal
 */
final class PhysicalOutline
{
    private int $number = 0;

    /** @param Closure(PhysicalPlan): list<list<string>> $details of the scan, then of each step */
    private function __construct(
        private readonly Closure $details,
    ) {}

    public static function of(PhysicalPlan $plan): Item
    {
        return (new self(self::settings(...)))->outline('Physical plan', $plan);
    }

    /** @param Closure(PhysicalPlan): list<Placement> $placements */
    public static function placed(PhysicalPlan $plan, Closure $placements): Item
    {
        $details = static fn(PhysicalPlan $part): array => array_map(static fn(Placement $placement): array => [
            ($placement->native ? 'Runs: natively' : 'Runs: in PHP')
                . ($placement->reason === null ? '' : " ({$placement->reason})"),
        ], $placements($part));

        return (new self($details))->outline('Execution plan', $plan);
    }

    private function outline(string $title, PhysicalPlan $plan): Item
    {
        return new Item($title, ['Columns: ' . implode(', ', $plan->output()->names())], [$this->pipelines($plan)]);
    }

    /** @return Item the last pipeline, with the others below it */
    private function pipelines(PhysicalPlan $plan): Item
    {
        $details = ($this->details)($plan);
        $lines = ['Extractor: ' . Expressions::shortName($plan->scan->extractor), ...self::indent($details[0])];
        $below = [];

        foreach ($plan->steps as $index => $step) {
            array_push($lines, $step->label(), ...self::indent($details[$index + 1]));

            if ($step instanceof BranchStep) {
                $side = $this->pipelines($step->side);
                $below[] = $side;
                array_push($lines, ...self::indent(["Side: {$side->title}"]));
            }

            if ($step instanceof JoinStep) {
                $right = $this->pipelines($step->right);
                $below[] = $right;
                array_push($lines, ...self::indent(["Right side: {$right->title}"]));
            }

            if ($step instanceof Processor) {
                $below = [new Item('Pipeline #' . $this->number++, $lines, $below)];
                $lines = [];
            }
        }

        return $lines === [] && $below !== [] ? $below[0] : new Item('Pipeline #' . $this->number++, $lines, $below);
    }

    /** @return list<list<string>> */
    private static function settings(PhysicalPlan $plan): array
    {
        return [
            [self::statistics($plan->scan->extractor->statistics()), ...$plan->scan->details],
            ...array_map(static fn(Step $step): array => (
                $step instanceof Processor ? $step->details() : []
            ), $plan->steps),
        ];
    }

    private static function statistics(Statistics $statistics): string
    {
        return "Statistics: rows {$statistics->rows->toString()} · size {$statistics->size->toString('B')}";
    }

    /**
     * @param list<string> $lines
     * @return list<string>
     */
    private static function indent(array $lines): array
    {
        return array_map(static fn(string $line): string => "   {$line}", $lines);
    }
}
