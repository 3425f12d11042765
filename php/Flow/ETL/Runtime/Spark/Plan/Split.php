<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Flow\ETL\Foundation\Exception\ClusterException;
use Flow\ETL\Operators\Transformer\BatchSizeTransformer;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Runtime\Engine\Consumer;
use Flow\ETL\Runtime\Metrics\SourceCounter;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use WeakMap;

/**
 * Parts a plan into the largest subtrees that can go to the cluster, and the rest. It makes no request.
 *
 * @internal
 */
final class Split
{
    /** @var WeakMap<PhysicalPlan, Job> by its top node */
    public WeakMap $jobs;

    /** @var WeakMap<PhysicalPlan, string> */
    private WeakMap $refusals;

    /** @var WeakMap<PhysicalPlan, string> */
    private WeakMap $unread;

    /** @var array<int, list<string>> by node: what `explain()` says of one that stays local */
    private array $notes = [];

    /** Why the plan must not run. */
    private ?string $excess = null;

    /** @param ?string $veto why nothing can be sent */
    public function __construct(
        PhysicalPlan $plan,
        Consumer $consumer,
        private readonly int $localLimit,
        private readonly ?string $veto,
    ) {
        /** @var WeakMap<PhysicalPlan, Job> */
        $this->jobs = new WeakMap();
        /** @var WeakMap<PhysicalPlan, string> */
        $this->refusals = new WeakMap();
        /** @var WeakMap<PhysicalPlan, string> */
        $this->unread = new WeakMap();

        $isWanted = $consumer !== Consumer::nobody;
        $this->place($plan, new Demand($isWanted, $isWanted), $consumer === Consumer::plan ? $plan : null);
    }

    /** @throws ClusterException if a local step would take too much */
    public function requireWithinLimit(): void
    {
        if ($this->excess !== null) {
            throw new ClusterException($this->excess);
        }
    }

    /** @param Placement $local where the node would run without a cluster */
    public function placement(PhysicalPlan $node, Placement $local): Placement
    {
        $notes = $this->notes[spl_object_id($node)] ?? null;

        return $notes === null
            ? new Placement(false, isRemote: true, notes: ($this->jobs[$node] ?? null)?->lines() ?? [])
            : new Placement($local->native, $local->reason, notes: $notes);
    }

    public static function wayOut(int $localLimit): string
    {
        return (
            'The limit is '
            . Volume::text($localLimit)
            . '. Change the frame so that the step can go, or raise the limit with spark(...)->withLocalLimit().'
        );
    }

    /** @param ?PhysicalPlan $taker the local step that gets its rows, or the top node if another plan does */
    private function place(PhysicalPlan $node, Demand $demand, ?PhysicalPlan $taker): void
    {
        $job = $this->veto === null ? $this->job($node, $demand, $taker !== null) : null;

        if ($job === null) {
            $this->keep($node, $demand, $taker);

            return;
        }

        $this->jobs[$node] = $job;

        if ($taker !== null) {
            $this->weigh($taker, $job->bytes);
        }

        foreach ($job->script->uploads as $upload) {
            $this->keep($upload->plan, new Demand(true, true, $upload->isBuildSide), null);
            $this->notes[spl_object_id($upload->plan)][] = "Sent to the cluster as {$upload->view}";
        }
    }

    private function keep(PhysicalPlan $node, Demand $demand, ?PhysicalPlan $taker): void
    {
        $step = $node->operator;
        $this->notes[spl_object_id($node)] = ["Stays local: {$this->reason($node)}"];

        if ($step instanceof Scan && ($step->criteria->limit ?? PHP_INT_MAX) > Relation::MOST_TOP_ROWS) {
            $this->weigh($node, Volume::stored($step));
        }

        // Batches for the caller are no work of this machine's.
        $taker = $step instanceof BatchSizeTransformer && $step->size !== null ? $taker : $node;

        foreach ($node->inputs as $position => $input) {
            $isBuildSide = $demand->isBuildSide || $step instanceof JoinStep && $position === 1;
            $this->place($input, new Demand(true, true, $isBuildSide), $taker);
        }
    }

    private function job(PhysicalPlan $node, Demand $demand, bool $isPulled): ?Job
    {
        $script = new Script(count($this->jobs) + 1);

        try {
            $rows = (new Lowering($script, $this->refusals, $this->unread, $this->localLimit))->lower($node, $demand);

            return $script->files === [] && self::onlyReads($node)
                ? null
                : new Job($node, $script, $rows, $demand->seesOrder, $isPulled);
        } catch (Unsendable $refusal) {
            $this->refusals[$node] ??= $refusal->getMessage();

            return null;
        }
    }

    /** Rows would go up only to come down as they are. */
    private static function onlyReads(PhysicalPlan $node): bool
    {
        $step = $node->operator;

        return (
            $step instanceof Scan
            || ($step instanceof Projection || $step instanceof SourceCounter)
            && self::onlyReads($node->inputs[0])
        );
    }

    private function reason(PhysicalPlan $node): string
    {
        return $this->veto ?? $this->refusals[$node] ?? $this->unread[$node] ?? 'its rows are on this machine';
    }

    private function weigh(PhysicalPlan $step, int $bytes): void
    {
        if ($bytes <= $this->localLimit) {
            return;
        }

        $size = Volume::text($bytes);

        if (!isset($this->jobs[$step])) {
            $this->notes[spl_object_id($step)][] = "Refused: it would pull up to {$size} through this machine";
        }

        // A join or a union is local for the sake of a step further down.
        $culprit = $step;

        while ($this->reason($culprit) === Lowering::FOLLOWS) {
            $local = array_filter($culprit->inputs, fn(PhysicalPlan $input): bool => isset($this->refusals[$input]));

            if ($local === []) {
                break;
            }

            $culprit = array_values($local)[0];
        }

        // What takes the rows of a whole plan is planned only once it has seen them.
        $this->excess ??=
            (
                isset($this->jobs[$step])
                    ? 'joinEach(), or a closure with no declared type, cannot run on the cluster. '
                    : "\"{$culprit->operator->label()}\" cannot run on the cluster: {$this->reason($culprit)}. "
            )
            . "That would pull up to {$size} through this machine. "
            . self::wayOut($this->localLimit);
    }
}
