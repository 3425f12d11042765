<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Profile;

use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\IO\Native\RunObserver;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Gives what one native pipeline measures to the steps that its parts stand for.
 *
 * @internal
 */
final class PipelineProfile implements RunObserver
{
    /** @var list<?StepFigures> for the source, and then for each part */
    private array $figures;

    /**
     * @param ?object $scan null if PHP feeds the pipeline
     * @param int $scanParts how many of the first parts belong to the scan
     * @param list<object> $steps
     * @param list<object> $owners the step of each further part
     */
    private function __construct(
        private readonly Profiler $profiler,
        ?object $scan,
        int $scanParts,
        array $steps,
        array $owners,
    ) {
        $of = static fn(?object $operator): ?StepFigures => $operator === null ? null : $profiler->of($operator);
        $this->figures = array_map($of, [$scan, ...array_fill(0, max(0, $scanParts), $scan), ...$owners]);

        foreach (array_filter(array_map($of, [$scan, ...$steps])) as $figures) {
            $figures->isNative = true;
        }
    }

    /**
     * Null for a pipeline that is not watched.
     *
     * @param list<object> $steps
     * @param list<object> $owners
     */
    public static function of(Profiler $profiler, ?object $scan, int $scanParts, array $steps, array $owners): ?self
    {
        return $profiler->of($scan ?? $steps[0]) === null
            ? null
            : new self($profiler, $scan, $scanParts, $steps, $owners);
    }

    /**
     * Stops PHP's clock while the pipeline is polled, since the engine has its own.
     *
     * @param Generator<int, Rows> $batches
     * @return Generator<int, Rows>
     */
    public function relay(Generator $batches): Generator
    {
        return $this->profiler->relay(null, $batches);
    }

    public function answer(Part $part, Request $request): Answer
    {
        $figures = $this->figures[(int) ($request->details['step'] ?? -1) + 1];
        $answer = $this->profiler->charge($figures, static fn(): Answer => $part->answer($request));
        $figures?->declines->note($part, $request, $answer);

        return $answer;
    }

    public function finish(array $meters): void
    {
        foreach ($meters as $position => [$rows, $nanoseconds, $mostBytes, $spilledRows]) {
            $figures = $this->figures[$position];

            if ($figures === null) {
                continue;
            }

            // A scan gives the rows of the last of its parts.
            if ($figures !== ($this->figures[$position + 1] ?? null)) {
                $figures->rows = (int) $figures->rows + $rows;
            }

            $figures->nativeNanoseconds += $nanoseconds;
            $figures->mostBytes = max($figures->mostBytes, $mostBytes);
            $figures->spilledRows += $spilledRows;
        }
    }
}
