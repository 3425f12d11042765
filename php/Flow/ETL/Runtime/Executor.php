<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Extractor\DivertingSource;
use Flow\ETL\IO\Extractor\Sources;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\Closure;
use Flow\ETL\IO\Loader\Discardable;
use Flow\ETL\IO\Loader\StagingLoader;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Physical\BranchStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Runtime\Engine\Engines;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Plans and runs a frame. Its loaders are closed once every row has passed, and discarded if the run
 * fails or its generator is abandoned.
 *
 * @internal
 */
final class Executor
{
    /** @return Generator<int, Rows> */
    public static function run(PhysicalPlan $plan, FlowContext $context): Generator
    {
        /** @var array<int, Loader> $open */
        $open = [];

        try {
            foreach (Sources::within($plan->scan->extractor) as $source) {
                $diverted = $source instanceof DivertingSource ? $source->beginDiversion() : null;
                $open += $diverted === null ? [] : [spl_object_id($diverted) => $diverted];
            }

            foreach (self::writes($plan) as $id => $write) {
                if ($write->loader instanceof StagingLoader) {
                    $write->loader->begin($write->input(), $context->config->resources());
                }

                $open[$id] = $write->loader;
            }

            foreach (Engines::for($context->config)->run(
                $context->sourceLog?->watch($plan) ?? $plan,
                $context,
            ) as $rows) {
                yield $rows;
            }

            foreach ($open as $id => $loader) {
                if ($loader instanceof Closure) {
                    $loader->closure(new Progress());
                }

                unset($open[$id]);
            }
        } finally {
            self::discard($open);
        }
    }

    /** @return array<int, WriteStep> one for each loader */
    private static function writes(PhysicalPlan $plan): array
    {
        $writes = [];

        foreach (self::withBranches($plan) as $step) {
            if (!$step instanceof WriteStep) {
                continue;
            }

            $id = spl_object_id($step->loader);

            if ($step->layout !== null && array_key_exists($id, $writes)) {
                throw new InvalidArgumentException(
                    'A frame writes to the same file loader twice. Give each write() a loader of its own.',
                );
            }

            $writes[$id] = $step;
        }

        return $writes;
    }

    /** @return list<Step> */
    private static function withBranches(PhysicalPlan $plan): array
    {
        return array_merge(...array_map(static fn(Step $step): array => (
            $step instanceof BranchStep ? self::withBranches($step->side) : [$step]
        ), $plan->steps));
    }

    /**
     * A loader that throws here does not keep the others from cleaning up. The last goes first, as it may have
     * staged in a directory that an earlier one created and will remove.
     *
     * @param array<int, Loader> $loaders
     */
    private static function discard(array $loaders): void
    {
        $loader = array_pop($loaders);

        try {
            if ($loader instanceof Discardable) {
                $loader->discard();
            }
        } finally {
            if ($loaders !== []) {
                self::discard($loaders);
            }
        }
    }
}
