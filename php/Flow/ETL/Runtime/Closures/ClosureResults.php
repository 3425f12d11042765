<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Closures;

use Flow\ETL\Functions\RowClosure;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\IO\Extractor\WritingSource;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Spill\Piles;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\UntypedClosure;
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Planning\Logical\SortedSource;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Planning\Planner;
use Flow\ETL\Runtime\Engine\Consumer;
use Flow\ETL\Runtime\Executor;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Runtime\JoinEach\JoinEachPlans;
use Flow\ETL\Runtime\OpenLoaders;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\RowArrays;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Runs a frame through an untyped closure, which gets each row once. The rows wait on disk, each with its result, until all
 * results have given the types. The frame's writes are published with those of the run that reads on from here.
 *
 * @internal
 */
final class ClosureResults implements SortedSource, WritingSource
{
    private readonly Piles $waiting;
    private readonly OpenLoaders $loaders;
    private readonly ResultTypes $types;
    private Schema $schema;

    public function __construct(
        private readonly LogicalPlan $input,
        private readonly UntypedClosure $node,
        ?Limit $limit,
        Planner $planner,
        FlowContext $outer,
    ) {
        $this->waiting = new Piles(new Budget());
        $this->loaders = new OpenLoaders();
        $context = new FlowContext($outer->config, outerLoaders: $this->loaders, log: $outer->log);
        $input = JoinEachPlans::started($input, $planner, $context);
        $columns = $planner->optimize($input)->schema();
        $this->types = new ResultTypes($columns, $node->column);
        $results = new WithColumn(
            Temporary::name('results', $columns->names()),
            RowClosure::packed($node->closure, $this->types->pack(...)),
        );
        // A row that an error handler drops does not count towards the limit, which must then come last.
        $plan = $planner->plan($input->then(...match (true) {
            $limit === null => [$results],
            $outer->config->errorHandler() === null => [$limit, $results],
            default => [$results, $limit],
        }));
        $outer->log->hasRowLeft = true;
        $context->config->profiler?->watch($plan);
        $this->waiting->addAll(0, Executor::run($plan, $context, Consumer::plan));
        $this->schema = $this->types->schema();
    }

    public function __destruct()
    {
        $this->waiting->clear();
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        foreach ($this->waiting->read(0) as $rows) {
            $signal = yield $this->unpacked($rows->adoptedBy($backend), $backend);

            if ($signal === Signal::STOP) {
                return;
            }
        }
    }

    public function schema(): Schema
    {
        return $this->schema;
    }

    public function withSchema(Schema $schema): static
    {
        $this->schema = $schema;

        return $this;
    }

    public function statistics(): Statistics
    {
        return new Statistics(Cardinality::approximately($this->waiting->count(0)));
    }

    public function isEmpty(): bool
    {
        return $this->waiting->count(0) === 0;
    }

    public function isRepeatable(): bool
    {
        return false;
    }

    public function isSorted(): bool
    {
        return $this->input->isSorted;
    }

    public function takeLoaders(): array
    {
        return $this->loaders->take();
    }

    public function writes(): bool
    {
        return $this->input->writes;
    }

    private function unpacked(Rows $rows, Backend $backend): Rows
    {
        /** @var list<string> $packed */
        $packed = $rows->columnAt($rows->schema()->count() - 1)->physicals();
        /** @var list<array<array-key, mixed>> $records */
        $records = array_map(unserialize(...), $packed);
        $changed = array_filter(
            $this->node->column === null ? $this->schema->names() : [$this->node->column],
            fn(string $name): bool => !$this->types->isUntouched($name),
        );
        $computed = RowArrays::toRows($records, $this->schema->keep(...$changed), $backend);

        return Rows::of(
            $this->schema,
            array_map(static fn(string $name): Column => ($computed->schema()->has($name) ? $computed : $rows)->column(
                $name,
            ), $this->schema->names()),
            $rows->count(),
        );
    }
}
