<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark;

use Closure;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Planning\Optimizer\Rule\CountFromStatistics;
use Flow\ETL\Planning\Optimizer\Rule\PushOffsetIntoSource;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Runtime\Engine\Consumer;
use Flow\ETL\Runtime\Engine\Engine;
use Flow\ETL\Runtime\Engines;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Runtime\Metrics\SourceLog;
use Flow\ETL\Runtime\Spark\Client\Session;
use Flow\ETL\Runtime\Spark\Plan\Split;
use Generator;

/**
 * Sends each largest subtree that can go to Spark as SQL, and has a local engine run the rest over their rows.
 *
 * @internal
 */
final class SparkEngine implements Engine
{
    /** Without the cluster. */
    private readonly Config $config;

    public function __construct(
        private readonly Cluster $cluster,
        Config $config,
    ) {
        $this->config = $config->withoutCluster();
    }

    /** Spark plans its own joins, skips rows by their order, and counts without this machine reading every footer. */
    public static function optimizer(Optimizer $local): Optimizer
    {
        return $local->inWrittenOrder()->without(CountFromStatistics::class, PushOffsetIntoSource::class);
    }

    public function run(PhysicalPlan $plan, FlowContext $context, Consumer $consumer): Generator
    {
        $plan = $context->sourceLog === null ? $plan : self::watchBuildSides($plan, $context->sourceLog);
        $split = $this->split($plan, $consumer);
        $split->requireWithinLimit();
        $this->announce($plan, $split, $context);

        $local = new FlowContext($this->config, null, $context->outerLoaders, $context->monitor, $context->log);

        // Even where nothing is sent, so that a wrong address never passes for a run on the cluster.
        $session = Session::open($this->cluster, $context->backend(), ClusterRun::onPoll($context, null));

        try {
            $run = new ClusterRun($session, $split, $this->cluster->localLimit(), $local);

            foreach (Engines::for($this->config)->run($run->localPlan($plan), $local, $consumer) as $rows) {
                yield $rows;
            }
        } finally {
            $session->close();
        }
    }

    /** Of a node that stays local. Whether it does depends on the whole plan. */
    public function placement(PhysicalPlan $node): Placement
    {
        return Engines::for($this->config)->placement($node);
    }

    /** @return Closure(PhysicalPlan): Placement for the nodes of that plan */
    public function placements(PhysicalPlan $plan, Trigger $trigger): Closure
    {
        $split = $this->split($plan, $trigger === Trigger::run ? Consumer::nobody : Consumer::php);

        return fn(PhysicalPlan $node): Placement => $split->placement($node, $this->placement($node));
    }

    private function split(PhysicalPlan $plan, Consumer $consumer): Split
    {
        $veto = $this->config->errorHandler() === null ? null : 'the error handler is asked about single rows';

        return new Split($plan, $consumer, $this->cluster->localLimit(), $veto);
    }

    /** Tells the commits of every source, and a profile of every placement. */
    private function announce(PhysicalPlan $node, Split $split, FlowContext $context): void
    {
        $step = $node->operator;
        $figures = $context->config->profiler?->of($step);

        if ($step instanceof Scan && $step->extractor instanceof FileExtractor) {
            $step->extractor->reportTo($context->log->reads);
        }

        if ($figures !== null) {
            $figures->placement = $split->placement($node, $this->placement($node));
        }

        foreach ($node->inputs as $input) {
            $this->announce($input, $split, $context);
        }
    }

    /** The executor would do so as each one starts, which one that is sent never does here. */
    private static function watchBuildSides(PhysicalPlan $node, SourceLog $log): PhysicalPlan
    {
        $inputs = [];

        foreach ($node->inputs as $position => $input) {
            $isBuildSide = $node->operator instanceof JoinStep && $position === 1;
            $inputs[] = self::watchBuildSides($isBuildSide ? $log->watch($input) : $input, $log);
        }

        return new PhysicalPlan($node->operator, $inputs);
    }
}
