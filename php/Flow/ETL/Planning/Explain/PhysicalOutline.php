<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Explain;

use Closure;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Planning\Physical\BranchStep;
use Flow\ETL\Planning\Physical\Concat;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;
use Flow\ETL\Planning\Physical\Scan;

/**
 * Groups the steps into pipelines, each of which ends at a step that needs all of its input.
 *
 * @internal
 */
final class PhysicalOutline
{
    private int $number = 0;

    /** @param Closure(PhysicalPlan): list<string> $details of one node */
    private function __construct(
        private readonly Closure $details,
    ) {}

    public static function of(PhysicalPlan $plan): Item
    {
        return (new self(self::settings(...)))->outline('Physical plan', $plan);
    }

    /** @param Closure(PhysicalPlan): Placement $place */
    public static function placed(PhysicalPlan $plan, Closure $place): Item
    {
        $details = static fn(PhysicalPlan $node): array => $place($node)->lines();

        return (new self($details))->outline('Execution plan', $plan);
    }

    /**
     * @param list<string> $lines
     * @param list<PhysicalPlan> $plans each reads what those before it gave
     * @param Closure(PhysicalPlan): list<string> $details
     */
    public static function several(string $title, array $lines, array $plans, Closure $details): Item
    {
        return new Item($title, $lines, array_reverse(array_map((new self($details))->pipelines(...), $plans)));
    }

    private function outline(string $title, PhysicalPlan $plan): Item
    {
        return new Item($title, ['Columns: ' . implode(', ', $plan->output()->names())], [$this->pipelines($plan)]);
    }

    /** @return Item the last pipeline, with the others below it */
    private function pipelines(PhysicalPlan $plan): Item
    {
        [$lines, $below] = [[], []];

        foreach ($plan->spine() as $node) {
            $step = $node->operator;
            array_push($lines, $step->label(), ...self::indent(($this->details)($node)));
            $role = match (true) {
                $step instanceof Concat => 'Input',
                $step instanceof BranchStep => 'Side',
                $step instanceof JoinStep && $step->isMirrored => 'Left side',
                default => 'Right side',
            };

            foreach (array_slice($node->inputs, $step instanceof Concat ? 0 : 1) as $input) {
                $item = $this->pipelines($input);
                $below[] = $item;
                array_push($lines, ...self::indent(["{$role}: {$item->title}"]));
            }

            if ($step instanceof Processor) {
                $below = [new Item('Pipeline #' . $this->number++, $lines, $below)];
                $lines = [];
            }
        }

        return $lines === [] && $below !== [] ? $below[0] : new Item('Pipeline #' . $this->number++, $lines, $below);
    }

    /** @return list<string> */
    private static function settings(PhysicalPlan $node): array
    {
        $operator = $node->operator;

        return match (true) {
            $operator instanceof Scan => [self::statistics($operator->extractor->statistics()), ...$operator->details],
            $operator instanceof Processor => $operator->details(),
            default => [],
        };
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
