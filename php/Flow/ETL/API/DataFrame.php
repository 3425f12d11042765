<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Closure;
use DateTimeInterface;
use Flow\ETL\API\Config\Algorithm\AlgorithmBuilder;
use Flow\ETL\API\Config\Algorithm\BucketingAlgorithmBuilder;
use Flow\ETL\API\Config\Algorithm\SortAlgorithmBuilder;
use Flow\ETL\API\Transformation\ClosureTransformation;
use Flow\ETL\API\Transformation\WithColumn;
use Flow\ETL\API\Verbs\BatchVerbs;
use Flow\ETL\API\Verbs\ChainVerbs;
use Flow\ETL\API\Verbs\CheckVerbs;
use Flow\ETL\API\Verbs\Grouping;
use Flow\ETL\API\Verbs\Joins;
use Flow\ETL\API\Verbs\Looking;
use Flow\ETL\API\Verbs\Triggers;
use Flow\ETL\API\Verbs\Views;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Functions\RowClosure;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\SortExpression;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\IO\Loader;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Transformer;
use Flow\ETL\Planning\Explain\Explainer;
use Flow\ETL\Planning\Logical\BranchInput;
use Flow\ETL\Planning\Logical\CallSites;
use Flow\ETL\Planning\Logical\ClosureNodes;
use Flow\ETL\Planning\Logical\ColumnNodes;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Lowering\Composer;
use Flow\ETL\Planning\Logical\Lowering\OptionalNames;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Cache;
use Flow\ETL\Planning\Logical\Node\Count;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Fork;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Offset;
use Flow\ETL\Planning\Logical\Node\Rename;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\Transform;
use Flow\ETL\Planning\Logical\Node\UntypedClosure;
use Flow\ETL\Planning\Logical\Node\Write;
use Flow\ETL\Planning\Logical\Plan;
use Flow\ETL\Planning\Logical\Source;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Planner;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Runtime\Engines;
use Flow\ETL\Runtime\ErrorHandler;
use Flow\ETL\Runtime\Heartbeat\Schedule;
use Flow\ETL\Runtime\Profile\Profile;
use Flow\ETL\Runtime\Query;
use Flow\ETL\Runtime\Spark\SparkEngine;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Sort\SortColumn;
use IteratorAggregate;

/**
 * A lazy, immutable pipeline. A verb returns a new frame and reads nothing. A trigger plans the frame anew,
 * runs it, and performs every write in it.
 *
 * @implements IteratorAggregate<int, array<array-key, mixed>>
 */
final class DataFrame implements IteratorAggregate
{
    use Grouping;
    use BatchVerbs;
    use ChainVerbs;
    use CheckVerbs;
    use Joins;
    use Looking;
    use Triggers;
    use Views;

    /** @internal */
    public function __construct(
        private readonly LogicalPlan $plan,
        private readonly Config $config,
    ) {
        CallSites::note($plan);
    }

    /**
     * Gives these columns and expressions, in this order. `as()` or a string key names one.
     *
     * @param string|ScalarFunction|References|array<array-key, string|ScalarFunction> ...$columns
     */
    public function select(mixed ...$columns): self
    {
        $columns = Arguments::expressions('select', Arguments::flat($columns));
        $references = Arguments::references($columns);

        return $this->then($references === null ? $this->composer()->select($columns) : new Select($references));
    }

    /**
     * Removes these columns, and ignores unknown names. One that looks mistyped is an error, unless it has `?` in front.
     *
     * @param string|Reference|array<array-key, string|Reference> ...$columns
     */
    public function drop(mixed ...$columns): self
    {
        return $this->then(OptionalNames::drop(Arguments::names('drop', $columns)));
    }

    /**
     * Renames one column in its place; the new name must be free.
     *
     * @param string $from
     * @param string $to
     */
    public function rename(mixed $from, mixed $to): self
    {
        $from = Arguments::text('rename', $from);
        $to = Arguments::text('rename', $to);

        return $this->then(new Rename($from, $to));
    }

    /**
     * Appends a column, or replaces it in place. With a definition, the result is cast to its type. A closure gets each row as an array.
     * A window function spills as `repartition()` does and, unless the frame is sorted, puts the rows in its window's order.
     *
     * @param string|Definition $column
     * @param ScalarFunction|WindowFunction|Closure|DateTimeInterface|scalar|null $reference a plain value is a literal
     */
    public function withColumn(mixed $column, mixed $reference): self
    {
        $column = $column instanceof Definition ? $column : Arguments::text('withColumn', $column);

        if ($reference instanceof Closure) {
            return $this->then(ClosureNodes::column($column, $reference));
        }

        $function = Arguments::operand('withColumn', $reference);

        return $this->then(
            Expressions::isPlain($function)
                ? ColumnNodes::of($column, $function)
                : $this->composer()->withColumn($column, $function),
        );
    }

    /**
     * Adds or replaces several columns, by name, or as a list of `with_column()` items or of expressions with `as()`.
     *
     * @param array<array-key, ScalarFunction|WindowFunction|Closure|WithColumn|DateTimeInterface|scalar|null> $references applied in turn, so each sees those before it
     */
    public function withColumns(mixed $references): self
    {
        Arguments::expect('withColumns', $references, 'array');

        $frame = $this;

        foreach ($references as $name => $reference) {
            if ($reference instanceof ScalarFunction && array_is_list($references)) {
                $name = Expressions::alias($reference) ?? $name;
            }

            $frame = $reference instanceof WithColumn
                ? $frame->withColumn($reference->name, $reference->function)
                : $frame->withColumn(
                    (string) $name,
                    $reference instanceof Closure
                        ? $reference
                        : Arguments::operand('withColumns', $reference, takesValues: is_string($name)),
                );
        }

        return $frame;
    }

    /**
     * Replaces each row by the one that the callback returns for it. Without a schema, all results give the types.
     *
     * @param callable(array<array-key, mixed>): (array<array-key, mixed>|object) $callback
     * @param ?Schema $schema
     */
    public function map(mixed $callback, mixed $schema = null): self
    {
        Arguments::expect('map', $schema, Schema::class, 'null');

        return new self(
            $this->plan->then(...ClosureNodes::map(Arguments::callback('map', $callback), $schema)),
            $this->config,
        );
    }

    /**
     * Keeps the rows for which the condition is true, so neither false nor null. A closure gets each row as an array.
     *
     * @param ScalarFunction|Closure $function
     */
    public function filter(mixed $function): self
    {
        Arguments::atMost('filter', 1, func_num_args());
        Arguments::expect('filter', $function, ScalarFunction::class, Closure::class);

        if (!$function instanceof ScalarFunction) {
            return $this->then(new Filter(RowClosure::condition($function)));
        }

        return $this->then(
            Expressions::isPlain($function) ? new Filter($function) : $this->composer()->filter($function),
        );
    }

    /**
     * Keeps the rows for which every condition is true, tested in turn.
     *
     * @param array<array-key, ScalarFunction|Closure> $functions
     */
    public function filters(mixed $functions): self
    {
        Arguments::expect('filters', $functions, 'array');

        $frame = $this;

        foreach ($functions as $function) {
            $frame = $frame->filter(
                $function instanceof Closure
                    ? $function
                    : Arguments::instance('filters', $function, ScalarFunction::class),
            );
        }

        return $frame;
    }

    /**
     * Keeps the first rows, or all for null; a write earlier in the chain still gets all of its rows.
     *
     * @param ?int $limit
     */
    public function limit(mixed $limit): self
    {
        return $limit === null ? $this : $this->then(new Limit(Arguments::rowCount('limit', $limit)));
    }

    /**
     * Skips the first rows.
     *
     * @param ?int $offset
     */
    public function offset(mixed $offset): self
    {
        $offset = Arguments::rowCount('offset', $offset ?? 0);

        return $offset === 0 ? $this : $this->then(new Offset($offset));
    }

    /**
     * A stable sort by columns or expressions, given as an array or one by one. A bare one sorts ascending, with nulls first.
     *
     * @param string|ScalarFunction|SortColumn|SortExpression|References|array<array-key, string|ScalarFunction|SortColumn|SortExpression> $columns
     * @param string|ScalarFunction|SortColumn|SortExpression|SortAlgorithmBuilder|null $algorithm or the second key
     * @param string|ScalarFunction|SortColumn|SortExpression|SortAlgorithmBuilder ...$more
     */
    public function sortBy(mixed $columns, mixed $algorithm = null, mixed ...$more): self
    {
        [$keys, $algorithm] = Arguments::withAlgorithm(
            'sortBy',
            SortAlgorithmBuilder::class,
            $columns,
            $algorithm,
            $more,
        );
        $keys = array_map(static fn(mixed $key): SortExpression => SortExpression::of(
            $key instanceof SortColumn || $key instanceof SortExpression
                ? $key
                : Arguments::expressions('sortBy', [$key])[0],
        ), $keys);
        $budget = $this->budget('sort', $algorithm);

        return $this->then(match (Arguments::references(array_column($keys, 'function'))) {
            [] => throw new InvalidArgumentException('sortBy() needs at least one column.'),
            null => $this->composer()->sort($keys, $budget),
            default => new Sort(array_map(
                static fn(SortExpression $key): SortColumn => $key->column(),
                $keys,
            ), $budget),
        });
    }

    /**
     * Groups rows with equal keys, null among them, for `aggregate()` or `pivot()`. The keys are columns or expressions,
     * given as an array or one by one.
     *
     * @param string|ScalarFunction|References|array<array-key, string|ScalarFunction> $columns
     * @param string|ScalarFunction|BucketingAlgorithmBuilder|null $algorithm or the second key
     * @param string|ScalarFunction|BucketingAlgorithmBuilder ...$more
     */
    public function groupBy(mixed $columns, mixed $algorithm = null, mixed ...$more): GroupedDataFrame
    {
        [$keys, $algorithm] = Arguments::withAlgorithm(
            'groupBy',
            BucketingAlgorithmBuilder::class,
            $columns,
            $algorithm,
            $more,
        );

        return new GroupedDataFrame(
            $this->plan,
            $this->config,
            Arguments::expressions('groupBy', $keys),
            $this->budget('groupBy', $algorithm),
        );
    }

    /**
     * One row for the whole frame, even if it is empty. The aggregations are given as an array or one by one.
     *
     * @param ScalarFunction|AggregatingFunction|array<array-key, ScalarFunction|AggregatingFunction> $aggregations
     * @param ScalarFunction|AggregatingFunction|BucketingAlgorithmBuilder|null $algorithm or the second aggregation
     * @param ScalarFunction|AggregatingFunction|BucketingAlgorithmBuilder ...$more
     */
    public function aggregate(mixed $aggregations, mixed $algorithm = null, mixed ...$more): self
    {
        [$all, $algorithm] = Arguments::withAlgorithm(
            'aggregate',
            BucketingAlgorithmBuilder::class,
            $aggregations,
            $algorithm,
            $more,
        );

        return $this->groupBy([], $algorithm)->aggregate(Arguments::aggregations($all));
    }

    /**
     * Applies a step of your own, or a reusable chain of verbs, which may be a closure from a frame to a frame.
     *
     * @param Transformer|Transformation|Closure $transformer
     */
    public function with(mixed $transformer): self
    {
        Arguments::expect('with', $transformer, Transformer::class, Transformation::class, Closure::class);

        if (!$transformer instanceof Transformer && !$transformer instanceof Transformation) {
            return (new ClosureTransformation($transformer))($this);
        }

        return $transformer instanceof Transformation ? $transformer($this) : $this->then(new Transform($transformer));
    }

    /**
     * Covers the whole frame, wherever it stands.
     *
     * @param ErrorHandler $handler
     */
    public function onError(mixed $handler): self
    {
        Arguments::expect('onError', $handler, ErrorHandler::class);

        return new self($this->plan, $this->config->withErrorHandler($handler));
    }

    /**
     * Stores the rows for `from_cache()`. They replace what the id held, and only if the run succeeds.
     *
     * @param ?string $id null for the id of the config
     * @param ?int $cacheBatchSize
     * @param ?RowsStorage $cache
     */
    public function cache(mixed $id = null, mixed $cacheBatchSize = null, mixed $cache = null): self
    {
        $id = $id === null ? null : Arguments::text('cache', $id);
        Arguments::expect('cache', $cache, RowsStorage::class, 'null');

        if ($id === '') {
            throw new InvalidArgumentException(
                'cache() needs an id that is not empty, or null for that of the config.',
            );
        }

        return $this->then(
            new Cache(
                $this->config->runOptions()->cache($cache),
                $id ?? $this->config->id(),
                $cacheBatchSize === null ? null : Arguments::batchSize('cache', $cacheBatchSize),
            ),
        );
    }

    /**
     * Writes the rows as they are at this point. The chain may go on.
     *
     * @param Loader|Branch|Transactional $write
     */
    public function write(mixed $write): self
    {
        Arguments::atMost('write', 1, func_num_args());
        Arguments::expect('write', $write, Loader::class, Branch::class, Transactional::class);

        if ($write instanceof Transactional) {
            return $write->appendTo($this);
        }

        return $write instanceof Branch ? $this->branch($write) : $this->then(new Write($write));
    }

    /** The columns of the result. Nothing runs, though a source may read a sample, and an untyped closure is given all rows. */
    public function schema(): Schema
    {
        if ($this->plan->has(UntypedClosure::class)) {
            return (new self(Rehearsal::ofClosures($this->plan), $this->config))->query()->schema();
        }

        return $this->plan->open($this->config->backend(), $this->config->resources())->schema();
    }

    /**
     * The plan that this trigger would run, to print with `toString()`. With `$analyze` it does run, writes included,
     * and shows what each step cost.
     *
     * @param Trigger $trigger
     * @param bool $analyze
     */
    public function explain(mixed $trigger = Trigger::run, mixed $analyze = false): Plan
    {
        Arguments::expect('explain', $trigger, Trigger::class);
        Arguments::expect('explain', $analyze, 'bool');

        if ($analyze) {
            return Profile::run($this->config, $trigger, fn(Config $config): Query => (new self(
                $this->plan,
                $config,
            ))->query($trigger));
        }

        $engine = Engines::for($this->config);
        $place = static fn(PhysicalPlan $plan): Closure => (
            $engine instanceof SparkEngine ? $engine->placements($plan, $trigger) : $engine->placement(...)
        );

        return (new Explainer(
            $this->logical($trigger),
            $trigger,
            self::planner($this->config),
            $place,
            $engine instanceof SparkEngine,
        ))->plan();
    }

    /** @internal For `from_data_frame()`. */
    public function extractor(): DataFrameExtractor
    {
        return new DataFrameExtractor($this->plan, $this->config);
    }

    /** @internal For the progress bar of `flow run`. */
    public function orHeartbeat(Schedule $heartbeat): self
    {
        return new self($this->plan, $this->config->orHeartbeat($heartbeat));
    }

    private function config(): Config
    {
        return $this->config;
    }

    private function then(Node $node): self
    {
        return new self($this->plan->then($node), $this->config);
    }

    private function composer(): Composer
    {
        return new Composer($this->plan->isSorted, $this->config->budget('repartition'));
    }

    private function planned(LogicalPlan $plan): self
    {
        return new self($plan, $this->config);
    }

    private function joinedBy(Source $node, self ...$others): self
    {
        $inputs = array_map(
            fn(self $frame): LogicalPlan => $frame->config->fitsWithin($this->config)
                ? $frame->plan
                : LogicalPlan::read($frame->extractor()),
            [$this, ...array_values($others)],
        );

        return new self(new LogicalPlan($node, $inputs), $this->config);
    }

    /** @param 'sort'|'join'|'groupBy'|'repartition' $verb */
    private function budget(string $verb, ?AlgorithmBuilder $algorithm = null): Budget
    {
        return $algorithm?->build($this->config->memoryBytes()) ?? $this->config->budget($verb);
    }

    private function branch(Branch $branch): self
    {
        $input = LogicalPlan::read(new BranchInput($this->schema(...), $this->plan->isSorted));
        $side = (new self($input, $this->config))
            ->with($branch->transformer)
            ->write($branch->write);

        if ($side->plan->spine()[0] !== $input) {
            throw new InvalidLogicException('The transformation of a branch must build on the frame that it is given.');
        }

        // An onError() in the branch covers the whole frame, as anywhere else.
        return new self(new LogicalPlan(new Fork(), [$this->plan, $side->plan]), $side->config);
    }

    private function logical(Trigger $trigger): LogicalPlan
    {
        return $trigger === Trigger::count ? $this->plan->then(new Count()) : $this->plan;
    }

    private static function planner(Config $config): Planner
    {
        $optimizer = $config->errorHandler() === null ? $config->optimizer() : $config->optimizer()->inWrittenOrder();

        return new Planner($optimizer, $config->backend(), $config->resources());
    }

    private function query(Trigger $trigger = Trigger::rows): Query
    {
        $config = $this->config->forOneQuery();

        return new Query($this->logical($trigger), self::planner($config), $config);
    }
}
