<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\IO\Native\Part;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Runtime\Engine\Consumer;
use Flow\ETL\Runtime\Engine\ErrorGuard;
use Flow\ETL\Runtime\FlowContext;

/**
 * Part of a spine: steps that make one native pipeline, then the nodes that run in PHP. Either may be empty.
 *
 * @internal
 */
final class Segment
{
    /** @var list<Step> */
    public array $native = [];

    /** @var list<Part> what the engine does for those */
    public array $parts = [];

    /** @var list<Step> the step of each part */
    public array $owners = [];

    /** @var list<PhysicalPlan> */
    public array $inPhp = [];

    /** The last among the native steps, which a heartbeat names as the stage. */
    public ?Processor $processor = null;

    /** Past a processor, or a write that ends the run, no PHP code can tell how the input was read. */
    public bool $isParallel = false;

    /** @param bool $isLockstep whether it takes the PHP engine's batches, each only once the one before is through */
    public function __construct(
        public readonly bool $isLockstep = false,
    ) {}

    /**
     * @param list<PhysicalPlan> $nodes a spine without its first node
     * @param list<bool> $lockstep for each of them, unless it is false for all
     * @return non-empty-list<self>
     */
    public static function split(
        array $nodes,
        FlowContext $context,
        Consumer $consumer,
        ?ErrorGuard $guard,
        array $lockstep,
    ): array {
        $segment = new self($lockstep[0] ?? false);
        $segments = [$segment];

        foreach ($nodes as $position => $node) {
            $isWanted = $consumer !== Consumer::nobody || isset($nodes[$position + 1]);
            $isLockstep = $lockstep[$position] ?? false;
            $part = Translator::node($node, $context, $isWanted, $guard);
            // The handler is asked about a loader's batches, so the loader starts the engine itself.
            $isGuarded = $node->operator instanceof WriteStep && $guard?->coversIo() === true;

            // A step that leaves the values alone is not worth a pipeline of its own.
            if (is_string($part) || $isGuarded || $part === null && $segment->inPhp !== []) {
                $segment->inPhp[] = $node;

                continue;
            }

            if (
                $segment->inPhp !== []
                || $isLockstep !== $segment->isLockstep
                || $isLockstep && $segment->processor !== null
            ) {
                $segment = new self($isLockstep);
                $segments[] = $segment;
            }

            $segment->add($node->step(), $part, $isWanted);
        }

        return $segments;
    }

    private function add(Step $step, ?Part $part, bool $isWanted): void
    {
        $this->native[] = $step;
        $this->processor = $step instanceof Processor ? $step : $this->processor;
        $hidesReading = $step instanceof Processor || $step instanceof WriteStep && !$isWanted;
        $this->isParallel = $this->isParallel || $hidesReading && !$this->isLockstep;

        if ($part !== null) {
            $this->parts[] = $part;
            $this->owners[] = $step;
        }
    }
}
