<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\JoinEach;

use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\JoinException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotUniqueException;
use Flow\ETL\Functions\Reference\Path;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\RowsExtractor;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\IO\Extractor\WritingSource;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Spill\Piles;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\JoinEach;
use Flow\ETL\Planning\Logical\Node\JoinOnPaths;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Planner;
use Flow\ETL\Runtime\Engine\Consumer;
use Flow\ETL\Runtime\Executor;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Types\TypeMerger;
use Flow\Types\Types;
use Generator;

/**
 * Runs the frame before a `joinEach()`, and gives its batches joined. The first right side that has a schema settles
 * the columns, so the constructor reads that far. It serves one run.
 *
 * @internal
 */
final class JoinEachExtractor implements WritingSource
{
    /** @var Generator<int, Rows> */
    private readonly Generator $left;

    private readonly Schema $leftSchema;

    private readonly bool $writes;

    /** Left batches that were read while every right side was empty and without a schema. */
    private readonly Piles $waiting;

    private ?PhysicalPlan $first = null;

    private ?Schema $schema = null;

    public function __construct(
        LogicalPlan $left,
        private readonly JoinEach $node,
        private readonly Planner $planner,
        private readonly FlowContext $context,
    ) {
        $plan = $planner->plan($left);
        $this->leftSchema = $plan->output();
        $this->writes = $left->writes;
        $this->waiting = new Piles(new Budget());
        $context->config->profiler?->watch($plan);
        $this->left = Executor::run($plan, $context, Consumer::plan);

        foreach ($node->on->columnPairs() as $equality) {
            if (!$this->leftSchema->has($equality->left)) {
                Path::read($equality->left, $this->leftSchema);
            }
        }

        while (($rows = $this->left->current()) !== null) {
            $this->first = $this->plan($rows);

            if ($this->first !== null) {
                $this->schema = $this->first->output();

                return;
            }

            $this->waiting->add(0, $rows);
            $this->left->next();
        }
    }

    public function lacksRightColumns(): bool
    {
        return $this->schema === null;
    }

    public function askWithoutRows(): void
    {
        $this->schema = $this->plan(Rows::empty($this->leftSchema, $this->context->backend()))?->output();
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        foreach ($this->joined() as $rows) {
            $signal = yield $this->conformed($rows, $backend);

            if ($signal === Signal::STOP) {
                return;
            }
        }
    }

    public function schema(): Schema
    {
        return $this->schema ?? $this->leftSchema;
    }

    public function withSchema(Schema $schema): static
    {
        $this->schema = $schema;

        return $this;
    }

    public function statistics(): Statistics
    {
        return new Statistics();
    }

    public function isRepeatable(): bool
    {
        return false;
    }

    public function takeLoaders(): array
    {
        return $this->context->outerLoaders?->take() ?? [];
    }

    public function writes(): bool
    {
        return $this->writes;
    }

    /** @return Generator<int, Rows> */
    private function joined(): Generator
    {
        $keepsLeft = $this->node->type->keepsUnmatchedLeft();

        yield from $keepsLeft ? $this->waiting->read(0) : [];

        $this->waiting->clear();
        // A session on a cluster for each batch would take far longer than its lookup.
        $outer = $this->context;
        $context = new FlowContext(
            $outer->config->withoutCluster(),
            $outer->sourceLog,
            $outer->outerLoaders,
            $outer->monitor,
            $outer->log,
        );

        for ($plan = $this->first; ($rows = $this->left->current()) !== null; $plan = null) {
            $plan ??= $this->plan($rows);

            if ($plan !== null) {
                yield from Executor::run($plan, $context);
            } elseif ($keepsLeft) {
                yield $rows;
            }

            $this->left->next();
        }
    }

    /** @return ?PhysicalPlan null if the right side has no rows to infer a schema from */
    private function plan(Rows $left): ?PhysicalPlan
    {
        $config = $this->context->config;
        $right = LogicalPlan::read($this->node->factory->from($left))->open($config->backend(), $config->resources());

        try {
            $right->schema();
        } catch (InferredSchemaException $failure) {
            return $failure->isEmptySource ? null : throw $failure;
        }

        $join = new JoinOnPaths(new Join($this->node->on, $this->node->type, $this->node->budget));

        try {
            return $this->planner->plan(new LogicalPlan($join, [LogicalPlan::read(new RowsExtractor($left)), $right]));
        } catch (SchemaDefinitionNotUniqueException $clash) {
            throw JoinException::clash($clash);
        }
    }

    /** Inferred types vary from batch to batch. Those that widen to the settled ones are fine. */
    private function conformed(Rows $rows, Backend $backend): Rows
    {
        $schema = $this->schema();

        foreach ($rows->schema()->all() as $given) {
            $settled = $schema->findDefinition($given->name())?->type();
            $common = $settled === null ? null : TypeMerger::common($settled, $given->type());

            if ($settled === null || $common === null || !Types::equal(Types::bare($common), $settled)) {
                throw JoinException::changedColumns($schema->toString(), $rows->schema()->toString());
            }
        }

        return $rows->castTo($schema, $backend);
    }
}
