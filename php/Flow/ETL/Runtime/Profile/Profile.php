<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Profile;

use Closure;
use Flow\ETL\Foundation\Generators;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Operators\ExpressionStep;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Explain\Item;
use Flow\ETL\Planning\Explain\PhysicalOutline;
use Flow\ETL\Planning\Explain\Printer;
use Flow\ETL\Planning\Logical\Format;
use Flow\ETL\Planning\Logical\Plan;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Planning\Physical\HoldStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Runtime\Engine\Consumer;
use Flow\ETL\Runtime\Engine\Engine;
use Flow\ETL\Runtime\Engines;
use Flow\ETL\Runtime\Executor;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Runtime\Metrics\ProcessUsage;
use Flow\ETL\Runtime\Query;
use Flow\ETL\Values\Cardinality;
use Throwable;

/**
 * `explain(analyze: true)`: runs a query, and words what its steps cost.
 *
 * @internal
 */
final class Profile
{
    private readonly Profiler $profiler;

    private int $attempts = 0;

    /** When the last attempt began, after its planning. */
    private int $plannedAt = 0;

    private function __construct(
        private readonly Engine $engine,
        private readonly Consumer $consumer,
    ) {
        $this->profiler = new Profiler();
    }

    /** @param Closure(Config): Query $query */
    public static function run(Config $config, Trigger $trigger, Closure $query): Plan
    {
        $profile = new self(Engines::for($config), $trigger === Trigger::run ? Consumer::nobody : Consumer::php);
        $startedAt = Profiler::now();
        $plan = $query($config->profiledBy($profile->profiler))->complete($profile->attempt(...));
        $root = $profile->outline($startedAt, Profiler::now());
        $rows = $profile->rows($plan);

        return new Plan(
            static fn(Stage $_stage, Format $format): string => Printer::print($root, $format),
            static fn(): Statistics => new Statistics(Cardinality::exact($rows)),
        );
    }

    private function attempt(PhysicalPlan $plan, FlowContext $context): PhysicalPlan
    {
        $this->attempts++;
        $this->profiler->watch($plan);
        $this->profiler->isPlanning = false;
        $this->plannedAt = Profiler::now();

        try {
            iterator_count(Generators::relayed(Executor::run($plan, $context, $this->consumer)));
        } catch (Throwable $failure) {
            $this->profiler->forget();

            throw $failure;
        }

        return $plan;
    }

    private function outline(int $startedAt, int $endedAt): Item
    {
        $steppedUntil = max($this->plannedAt, $this->profiler->switchedAt);
        $peak = ProcessUsage::current()->peakResidentBytes;

        return PhysicalOutline::several(
            'Profile',
            [
                sprintf(
                    'Time: %s, with %s before the steps and %s after them',
                    self::time($endedAt - $startedAt),
                    self::time($this->plannedAt - $startedAt),
                    self::time($endedAt - $steppedUntil),
                ),
                'Peak memory of the process: ' . self::size($peak),
                ...($this->attempts > 1 ? ["Attempts: {$this->attempts}; the steps are those of the last"] : []),
            ],
            $this->profiler->plans,
            $this->details(...),
        );
    }

    /** @return list<string> */
    private function details(PhysicalPlan $node): array
    {
        $figures = $this->profiler->of($node->operator) ?? new StepFigures();

        // The cluster is measured as a whole, at the step whose rows come from it.
        if ($figures->placement !== null && $figures->placement->isRemote) {
            $total =
                'Rows: ' . number_format((int) $figures->rows) . ' · Time: ' . self::time($figures->phpNanoseconds);

            return [...($figures->rows === null ? [] : [$total]), ...$figures->placement->lines()];
        }

        if ($figures->isNative === null && !$node->operator instanceof HoldStep) {
            return ['Not run'];
        }

        $placement = $this->engine->placement($node);
        $budget = $node->operator instanceof Step ? Budget::of($node->operator) : null;
        $bytes = max($figures->mostBytes, $budget->mostHeld ?? 0);
        $spilled = $figures->spilledRows + ($budget->spilledRows ?? 0);
        $declines = array_sum($figures->declines->counts);
        $isNative = $figures->isNative ?? $placement->native;

        return [
            implode(' · ', array_filter([
                'Rows: ' . number_format($this->rows($node)),
                'Time: ' . self::time($figures->nativeNanoseconds + $figures->phpNanoseconds),
                $bytes === 0 ? null : 'Peak memory: ' . self::size($bytes),
                $spilled === 0 ? null : 'Spilled rows: ' . number_format($spilled),
            ])),
            match (true) {
                !$isNative => 'Runs: in PHP' . ($placement->reason === null ? '' : " ({$placement->reason})"),
                $declines === 0 => 'Runs: natively',
                default => "Runs: natively · Declines: {$declines} · Of its time in PHP: "
                    . self::time($figures->phpNanoseconds),
            },
            ...($figures->placement->notes ?? []),
            ...self::work($node->operator),
        ];
    }

    /** @return list<string> what tells a step from others of its kind */
    private static function work(object $operator): array
    {
        return match (true) {
            $operator instanceof Scan => $operator->details,
            $operator instanceof ScalarFunctionTransformer => [
                "Column: {$operator->definition->name()} = " . Expressions::print($operator->function),
            ],
            $operator instanceof ExpressionStep => ['Condition: ' . Expressions::print($operator->function)],
            default => [],
        };
    }

    /** A native write whose rows nobody takes gives none, so it shows those that it got. */
    private function rows(PhysicalPlan $node): int
    {
        $rows = $node->operator instanceof WriteStep ? null : $this->profiler->of($node->operator)?->rows;

        return $rows ?? ($node->inputs === [] ? 0 : $this->rows($node->inputs[0]));
    }

    private static function time(int $nanoseconds): string
    {
        return $nanoseconds < 1e9 ? sprintf('%.1F ms', $nanoseconds / 1e6) : sprintf('%.2F s', $nanoseconds / 1e9);
    }

    private static function size(int $bytes): string
    {
        return $bytes < 1e6 ? ceil($bytes / 1e3) . ' kB' : sprintf('%.1F MB', $bytes / 1e6);
    }
}
