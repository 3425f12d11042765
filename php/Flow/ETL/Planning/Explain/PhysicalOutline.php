<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Explain;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Processor\GroupByAggregationProcessor;
use Flow\ETL\Operators\Processor\SortProcessor;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;

/**
 * Groups the steps into pipelines, each of which ends at a step that needs all of its input.
 *
 * @internal
 */
final class PhysicalOutline
{
    public static function of(PhysicalPlan $plan, int $memoryBytes): Item
    {
        $details = [[self::statistics($plan->scan->extractor->statistics()), ...$plan->scan->details]];

        foreach ($plan->steps as $step) {
            $lines = $step instanceof Processor ? $step->details() : [];

            if ($step instanceof GroupByAggregationProcessor || $step instanceof SortProcessor) {
                $megabytes = round($memoryBytes / 1_000_000, $memoryBytes < 1_000_000 ? 3 : 0);
                array_push(
                    $lines,
                    "Memory: {$megabytes} MB",
                    'Storage: FilesystemRowsStorage',
                    'Batch: ' . Processor::BATCH_SIZE,
                );
            }

            $details[] = $lines;
        }

        return self::outline('Physical plan', $plan, $details);
    }

    /** @param list<Placement> $placements */
    public static function placed(PhysicalPlan $plan, array $placements): Item
    {
        return self::outline('Execution plan', $plan, array_map(static fn(Placement $placement): array => [
            ($placement->native ? 'Runs: natively' : 'Runs: in PHP')
                . ($placement->reason === null ? '' : " ({$placement->reason})"),
        ], $placements));
    }

    /** @param list<list<string>> $details of the scan, then of each step */
    private static function outline(string $title, PhysicalPlan $plan, array $details): Item
    {
        $lines = ['Extractor: ' . Expressions::shortName($plan->scan->extractor), ...self::indent($details[0])];
        $below = [];
        $number = 0;

        foreach ($plan->steps as $index => $step) {
            array_push($lines, $step->label(), ...self::indent($details[$index + 1]));

            if ($step instanceof Processor) {
                $below = [new Item('Pipeline #' . $number++, $lines, $below)];
                $lines = [];
            }
        }

        return new Item(
            $title,
            ['Columns: ' . implode(', ', $plan->output()->names())],
            $lines === [] ? $below : [new Item("Pipeline #{$number}", $lines, $below)],
        );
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
