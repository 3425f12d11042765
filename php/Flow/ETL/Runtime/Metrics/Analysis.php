<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Runtime\Analyze;
use Flow\ETL\Runtime\Executor;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Schema\Definition;

/**
 * Runs a plan and measures the rows that leave its last step.
 *
 * @internal
 */
final class Analysis
{
    public static function run(PhysicalPlan $plan, FlowContext $context, Analyze $analyze): Report
    {
        $config = $context->config;
        $schema = $plan->output();
        $sources = $analyze->collectSourceStatistics() ? new SourceLog() : null;
        $profiles = $analyze->collectColumnStatistics()
            ? array_map(static fn(Definition $column): ColumnProfile => new ColumnProfile($column), $schema->all())
            : null;
        $hasher = $analyze->hasher($schema);

        // A cluster need not send rows that are only counted.
        if ($config->cluster() !== null && $profiles === null && $hasher === null) {
            $plan = $plan->then(Projection::prune($schema, []));
        }

        [$startedAt, $ticks] = [$config->runOptions()->now(), hrtime(true)];
        $initial = memory_get_usage();
        [$least, $most, $total] = [$initial, $initial, 0];

        foreach (Executor::run($plan, new FlowContext($config, $sources, log: $context->log)) as $rows) {
            $total += $rows->count();
            [$least, $most] = [min($least, memory_get_usage()), max($most, memory_get_usage())];
            $hasher?->add($rows);

            foreach ($profiles ?? [] as $index => $profile) {
                $profile->add($rows->columnAt($index));
            }
        }

        $statistics = new RunStatistics(
            $total,
            $context->log->skippedRows,
            new ExecutionTime($startedAt, $config->runOptions()->now(), ((float) hrtime(true) - (float) $ticks) / 1e9),
            new HeapUsage($initial, $least, $most),
            $profiles === null
                ? null
                : new ColumnsStatistics(array_map(
                    static fn(ColumnProfile $profile): ColumnStatistics => $profile->statistics(),
                    $profiles,
                )),
            [ProcessUsage::current()],
        );

        return new Report(
            $statistics,
            $analyze->collectSchema() ? $schema : null,
            $sources?->statistics(),
            $hasher?->finish(),
            $context->log->declines->counts,
        );
    }
}
