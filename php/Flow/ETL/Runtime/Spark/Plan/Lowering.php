<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\Operators\Aggregate\GroupByAggregationProcessor;
use Flow\ETL\Operators\Processor\RepartitionProcessor;
use Flow\ETL\Operators\Processor\SortProcessor;
use Flow\ETL\Operators\Processor\TopNProcessor;
use Flow\ETL\Operators\Processor\WindowProcessor;
use Flow\ETL\Operators\Transformer\BatchSizeTransformer;
use Flow\ETL\Operators\Transformer\CheckStep;
use Flow\ETL\Operators\Transformer\DropDuplicatesTransformer;
use Flow\ETL\Operators\Transformer\ExpandTransformer;
use Flow\ETL\Operators\Transformer\LimitTransformer;
use Flow\ETL\Operators\Transformer\OffsetTransformer;
use Flow\ETL\Operators\Transformer\PivotTransformer;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\RowIndexStep;
use Flow\ETL\Operators\Transformer\ScalarFunctionFilterTransformer;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Operators\Transformer\SchemaValidationTransformer;
use Flow\ETL\Operators\Transformer\VoidTransformer;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Optimizer\Joins\Effects;
use Flow\ETL\Planning\Physical\BranchInlet;
use Flow\ETL\Planning\Physical\BranchStep;
use Flow\ETL\Planning\Physical\Concat;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Runtime\Metrics\SourceCounter;
use Flow\ETL\Runtime\Spark\Files\FileRelation;
use Flow\ETL\Runtime\Spark\Files\FileSink;
use Flow\ETL\Runtime\Spark\Sql\OrderKey;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use WeakMap;

/**
 * Turns one subtree into relations. Inputs go first, so the lowest node that cannot be sent is the one that is blamed.
 *
 * @internal
 */
final class Lowering
{
    public const FOLLOWS = 'it follows a local step';

    /** The rows of the branch whose side is being lowered. */
    private ?Relation $inlet = null;

    /**
     * @param WeakMap<PhysicalPlan, string> $refusals gets the nodes that cannot be sent, with the reasons
     * @param WeakMap<PhysicalPlan, string> $unread gets the small files that are sent up, and why Spark cannot read them
     */
    public function __construct(
        private readonly Script $script,
        private WeakMap $refusals,
        private WeakMap $unread,
        private readonly int $localLimit,
    ) {}

    /** @throws Unsendable */
    public function lower(PhysicalPlan $node, Demand $demand): Relation
    {
        try {
            if (!isset($this->refusals[$node])) {
                return $this->relation($node, $demand);
            }
        } catch (Unsendable $refusal) {
            $this->refusals[$node] = $refusal->getMessage();
        }

        throw new Unsendable(self::FOLLOWS);
    }

    private function relation(PhysicalPlan $node, Demand $demand): Relation
    {
        $step = $node->operator;
        $input = fn(Demand $of): Relation => $this->lower($node->inputs[0], $of);

        return match (true) {
            $step instanceof Scan => $this->scan($node, $step, $demand),
            $step instanceof Concat => Unions::of(
                $this->script,
                $node,
                $this->inputs($node, Unions::demands($node, $demand)),
                $demand,
            ),
            $step instanceof JoinStep => $this->join($node, $step, $demand),
            $step instanceof Projection => RowSteps::project($step, $demand, $input),
            $step instanceof ScalarFunctionFilterTransformer => RowSteps::filter($step, $demand, $input),
            $step instanceof ScalarFunctionTransformer => RowSteps::column($step, $demand, $input),
            $step instanceof RowIndexStep => RowSteps::index($step, $demand, $input),
            $step instanceof ExpandTransformer => RowSteps::expand($step, $demand, $input),
            $step instanceof PivotTransformer => RowSteps::spread($step, $demand, $input),
            $step instanceof GroupByAggregationProcessor => Groups::aggregate($step, $demand, $input),
            $step instanceof DropDuplicatesTransformer => Groups::distinct($step, $demand, $input),
            $step instanceof WindowProcessor => Groups::window($step, $demand, $input),
            $step instanceof RepartitionProcessor => Groups::repartition($step, $demand, $input),
            $step instanceof SortProcessor => $this->sort($node, $step, $demand),
            $step instanceof TopNProcessor => $this->sort($node, $step, $demand->ordered())->slice(0, $step->limit),
            $step instanceof LimitTransformer => $input($demand->ordered())->slice(0, $step->limit),
            $step instanceof OffsetTransformer => $input($demand->ordered())->slice($step->offset, null),
            $step instanceof VoidTransformer => $input($demand->gathered(false))->slice(0, 0),
            $step instanceof WriteStep => $this->write($step, $input($demand->ordered()), $demand),
            $step instanceof BranchStep => $this->branch($node->inputs[1], $input($demand->ordered()), $demand),
            $step instanceof SourceCounter => $this->count($step, $input($demand)),
            $step instanceof BatchSizeTransformer && !$demand->seesBatches,
            $step instanceof SchemaValidationTransformer && $step->required === [],
                => $input($demand),
            default => throw new Unsendable(match (true) {
                $step instanceof BatchSizeTransformer => 'it sets the batches that PHP gets',
                $step instanceof CheckStep => 'check() names the file and line of each row that fails',
                $step instanceof SchemaValidationTransformer => 'it looks for nulls in the rows',
                default => 'it runs PHP code',
            }),
        };
    }

    private function scan(PhysicalPlan $node, Scan $scan, Demand $demand): Relation
    {
        if ($scan->extractor instanceof BranchInlet) {
            return $this->inlet ?? throw new Unsendable(self::FOLLOWS);
        }

        if (Effects::hasRejects($scan->extractor)) {
            throw new Unsendable('withCorruptedRecords() needs our own reader');
        }

        try {
            $files = $scan->extractor instanceof FileExtractor
                ? FileRelation::of($scan, $this->script->view())
                : throw new Unsendable('its rows come from PHP, and may be too many to send');
        } catch (Unsendable $refusal) {
            if (!Volume::isSmall($node)) {
                throw $refusal;
            }

            if ($scan->extractor instanceof FileExtractor) {
                $this->unread[$node] = $refusal->getMessage();
            }

            return $this->upload($node, $demand);
        }

        $this->script->files[] = $files;
        $isSliced = $scan->criteria->limit !== null;
        $rows = $this->source("({$files->sql})", $files->columns, $demand->seesOrder || $isSliced ? $files->order : []);
        $rows->bytes = Volume::stored($scan);
        $rows = $rows->slice(0, $scan->criteria->limit);

        return $demand->seesOrder ? $rows : $rows->orderedBy([]);
    }

    private function upload(PhysicalPlan $plan, Demand $demand): Relation
    {
        $columns = [];

        foreach ($plan->output()->all() as $position => $column) {
            $columns[] = Bytes::toText("c{$position}", $column->type());
        }

        $view = $this->script->view();
        $this->script->uploads[] = new Upload($view, $plan, $demand->isBuildSide, Volume::isSmall($plan));

        return $this->source($view, $columns, $demand->seesOrder ? ['c' . count($columns)] : []);
    }

    /**
     * @param list<string> $columns
     * @param list<string> $order ascending BIGINTs that are never null
     */
    private function source(string $from, array $columns, array $order): Relation
    {
        [$names, $keys] = [$this->script->columns(count($columns)), $this->script->columns(count($order))];
        $select = (new Relation($this->script, $from))->sql([...$columns, ...$order]);

        return (new Relation($this->script, $this->script->table($select, [...$names, ...$keys]), $names))->orderedBy(
            array_map(static fn(string $key): OrderKey => new OrderKey($key), $keys),
            count($keys) === 1,
        );
    }

    private function join(PhysicalPlan $node, JoinStep $step, Demand $demand): Relation
    {
        [$left, $right] = $this->inputs($node, Joins::demands($step->layout, $demand));

        return Joins::of($step->layout, $left, $right, $demand);
    }

    /**
     * An input that stays local is sent up, where the others are better not brought down.
     *
     * @param list<Demand> $demands
     * @return list<Relation>
     */
    private function inputs(PhysicalPlan $node, array $demands): array
    {
        [$relations, $bytes] = [[], 0];

        foreach ($node->inputs as $position => $input) {
            $relations[] = $this->script->attempt(fn(): Relation => $this->lower($input, $demands[$position]));
            $bytes += $relations[$position]->bytes ?? 0;
        }

        $sent = [];

        foreach ($node->inputs as $position => $input) {
            $goesUp = fn(): bool => (
                ($bytes > $this->localLimit || $bytes > Volume::SMALL && Volume::isSmall($input))
                && !$this->readsInlet($input)
            );
            $sent[] =
                $relations[$position]
                ?? ($goesUp() ? $this->upload($input, $demands[$position]) : throw new Unsendable(self::FOLLOWS));
        }

        return $sent;
    }

    /** Whether its source is the branch that is being sent, whose rows never get to this machine. */
    private function readsInlet(PhysicalPlan $plan): bool
    {
        $isInlet = static fn(object $step): bool => $step instanceof Scan && $step->extractor instanceof BranchInlet;

        return $this->inlet !== null && array_filter($plan->operators(), $isInlet) !== [];
    }

    private function sort(PhysicalPlan $node, SortProcessor|TopNProcessor $step, Demand $demand): Relation
    {
        $ties = [...$demand->ties, ...Keys::positions($step->input(), $step->columns)];
        $rows = $this->lower($node->inputs[0], $demand->gathered($demand->seesOrder, $ties));

        return $demand->seesOrder ? $rows->sorted(Keys::order($rows, $step->input(), $step->columns)) : $rows;
    }

    /** A write is a statement of its own. Steps after it compute the same rows again. */
    private function write(WriteStep $step, Relation $rows, Demand $demand): Relation
    {
        $sink = $demand->isBuildSide
            ? throw new Unsendable('it writes on the right side of a join')
            : FileSink::of($step);
        $rows = $rows->closed();
        $this->script->effects[] = [
            $sink,
            $this->script->statement($sink->sql($rows->table(), $rows->columns, $rows->terms())),
        ];

        return $demand->seesOrder ? $rows : $rows->orderedBy([]);
    }

    private function branch(PhysicalPlan $side, Relation $rows, Demand $demand): Relation
    {
        [$outer, $this->inlet] = [$this->inlet, $rows];

        try {
            $this->lower($side, $demand->gathered(false));
        } catch (Unsendable) {
            throw new Unsendable('a step of its side stays local');
        } finally {
            $this->inlet = $outer;
        }

        return $demand->seesOrder ? $rows : $rows->orderedBy([]);
    }

    private function count(SourceCounter $counter, Relation $rows): Relation
    {
        $this->script->effects[] = [$counter, $this->script->statement($rows->reading()->sql(['count(*)']))];

        return $rows;
    }
}
