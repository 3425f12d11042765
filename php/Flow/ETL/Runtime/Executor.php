<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Extractor\DivertingSource;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\Closure;
use Flow\ETL\IO\Loader\Discardable;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\Operators\WriteStep;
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
            $source = $plan->scan->extractor;
            $diverted = $source instanceof DivertingSource ? $source->beginDiversion() : null;
            $open = $diverted === null ? [] : [spl_object_id($diverted) => $diverted];

            foreach (self::writes($plan) as $id => $write) {
                if ($write->loader instanceof FileLoader) {
                    $write->loader->begin($write->input(), $context->config->resources());
                }

                $open[$id] = $write->loader;
            }

            foreach (Engines::for($context->config)->run($plan, $context) as $rows) {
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

        foreach ($plan->steps as $step) {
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

    /**
     * A loader that throws here does not keep the others from cleaning up.
     *
     * @param array<int, Loader> $loaders
     */
    private static function discard(array $loaders): void
    {
        $loader = array_shift($loaders);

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
