<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Closure;
use Exception;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\ChainExtractor;
use Flow\ETL\IO\Extractor\Sources;
use Flow\ETL\IO\Extractor\WritingSource;
use Flow\ETL\Planning\Logical\Node\Cache;
use Flow\ETL\Planning\Logical\Node\Check;
use Flow\ETL\Planning\Logical\Node\Composed;
use Flow\ETL\Planning\Logical\Node\Fork;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\Union;
use Flow\ETL\Planning\Logical\Node\Write;
use Flow\ETL\Planning\Physical\BranchInlet;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Tree;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;

/**
 * A node and the plans of its inputs. It never changes, so frames and rewritten plans share their subtrees, and
 * each subtree is bound once.
 *
 * @internal
 */
final class LogicalPlan extends Tree
{
    /** Whether stopping early would keep rows from a write. */
    public readonly bool $writes;

    /** The same, without the right sides of joins, which are read whole before the first row. */
    private readonly bool $streamsToWrite;

    /** Whether there is a join in it. */
    public readonly bool $joins;

    /** Whether a `sortBy()` has ordered its rows, so that a window must keep their order. */
    public readonly bool $isSorted;

    private readonly bool $hasShorthand;

    private ?PhysicalPlan $physical = null;

    /** @param list<self> $inputs */
    public function __construct(
        public readonly Node|Source $node,
        array $inputs = [],
    ) {
        parent::__construct($inputs);
        $writes = $node instanceof Read
            ? $node->extractor instanceof WritingSource && $node->extractor->writes()
            : $node instanceof Write
            || $node instanceof Fork
            || $node instanceof Cache
            || $node instanceof Check && $node->target !== null;
        $streams = $writes;
        $joins = $node instanceof Join;
        $hasShorthand = $node instanceof Shorthand;

        foreach ($inputs as $position => $input) {
            $writes = $writes || $input->writes;
            $joins = $joins || $input->joins;
            $hasShorthand = $hasShorthand || $input->hasShorthand;
            $streams =
                $streams || ($position === 0 ? $input->streamsToWrite : $node instanceof Union && $input->writes);
        }

        $this->writes = $writes;
        $this->joins = $joins;
        $this->hasShorthand = $hasShorthand;
        $this->isSorted = $node instanceof Read
            ? $node->extractor instanceof SortedSource && $node->extractor->isSorted()
            : ($node instanceof Composed ? $node->verb : $node::class) === Sort::class
            || ($inputs[0]->isSorted ?? false);
        $this->streamsToWrite = $streams;
    }

    public static function read(Extractor $source): self
    {
        if ($source instanceof ChainExtractor && $source->isSeparable()) {
            return new self(new Union($source->declaredSchema()), array_map(self::read(...), $source->sources()));
        }

        return ($source instanceof PlanSource ? $source->plan() : null) ?? new self(new Read($source));
    }

    public function then(Node ...$nodes): self
    {
        $plan = $this;

        foreach ($nodes as $node) {
            $plan = new self($node, [$plan]);
        }

        return $plan;
    }

    /** This node with another first input. */
    public function over(self $input): self
    {
        return $input === $this->inputs[0] ? $this : new self($this->node, [$input, ...array_slice($this->inputs, 1)]);
    }

    /** The nearest read, join, union or fork, which may be this node. */
    public function source(): self
    {
        $plan = $this;

        while ($plan->node instanceof Node) {
            $plan = $plan->inputs[0];
        }

        return $plan;
    }

    /** @return list<Node> those above `source()`, in the order that rows pass them */
    public function chain(): array
    {
        $nodes = [];

        for ($plan = $this; $plan->node instanceof Node; $plan = $plan->inputs[0]) {
            $nodes[] = $plan->node;
        }

        return array_reverse($nodes);
    }

    /** @return list<Node|Source> those of the whole plan, each as often as it is used */
    public function nodes(): array
    {
        for (
            $nodes = [], $plans = [$this];
            ($plan = array_pop($plans)) !== null;
            array_push($plans, ...$plan->inputs)
        ) {
            $nodes[] = $plan->node;
        }

        return $nodes;
    }

    /** @param class-string<Node|Source> $class */
    public function has(string $class): bool
    {
        return in_array($class, array_map(get_class(...), $this->nodes()), true);
    }

    /** The same chain above another source. */
    public function withSource(self $source): self
    {
        return $source === $this->source() ? $this : $source->then(...$this->chain());
    }

    /** @param list<Node> $nodes another chain above the same source */
    public function withChain(array $nodes): self
    {
        return $nodes === $this->chain() ? $this : $this->source()->then(...$nodes);
    }

    /** @param Closure(self): self $change applied to each input of `source()` */
    public function mapInputs(Closure $change): self
    {
        $source = $this->source();
        $inputs = [];

        foreach ($source->inputs as $input) {
            $inputs[] = $change($input);
        }

        return $inputs === $source->inputs ? $this : $this->withSource(new self($source->node, $inputs));
    }

    /** @param Closure(Extractor): Extractor $change applied to every extractor that is not made of others */
    public function mapExtractors(Closure $change): self
    {
        $read = $this->source()->node;

        return $read instanceof Read
            ? $this->withSource(new self(new Read(Sources::map($read->extractor, $change))))
            : $this->mapInputs(static fn(self $input): self => $input->mapExtractors($change));
    }

    /**
     * A copy for one run, which sees the sources as they are then.
     *
     * @param ?Schema $inlet the rows of the branch, if this is the side of a fork
     */
    public function open(Backend $backend, Resources $resources, ?Schema $inlet = null): self
    {
        $source = $this->source();
        [$node, $inputs] = [$source->node, []];

        if ($node instanceof Read) {
            $node = CallSites::inherit(
                new Read(
                    $inlet === null ? Sources::open($node->extractor, $backend, $resources) : new BranchInlet($inlet),
                ),
                $node,
            );
        }

        foreach ($source->inputs as $position => $input) {
            $opened = $input->open($backend, $resources, $inlet);
            $inputs[] = $opened;
            $inlet = $node instanceof Fork && $position === 0 ? $opened->schema() : null;
        }

        return $this->withSource(new self($node, $inputs))->expanded();
    }

    /** With plain nodes in place of every shorthand. Its sources must have been opened. */
    public function expanded(): self
    {
        if (!$this->hasShorthand) {
            return $this;
        }

        $inputs = [];

        foreach ($this->inputs as $input) {
            $inputs[] = $input->expanded();
        }

        return $this->node instanceof Shorthand ? $this->node->expanded($inputs) : new self($this->node, $inputs);
    }

    /** Binds it, which throws every error that can be known without rows. */
    public function physical(): PhysicalPlan
    {
        $unbound = [];

        for ($plan = $this; $plan->physical === null && $plan->node instanceof Node; $plan = $plan->inputs[0]) {
            $unbound[] = [$plan, $plan->node];
        }

        $physical = $plan->physical ?? $plan->bindSource();

        foreach (array_reverse($unbound) as [$plan, $node]) {
            $input = $plan->inputs[0];

            try {
                $steps = $node->steps(
                    $node instanceof ColumnEdit ? $physical->output() : $physical->output()->settled(),
                    // Only a limit of none could cut the right side of a join short.
                    $node instanceof Limit && $node->limit === 0 ? $input->writes : $input->streamsToWrite,
                );
            } catch (Exception $failure) {
                throw Blame::on($node, $failure);
            }

            $physical = $physical->then(...$steps);
            $plan->physical = $physical;
        }

        return $physical;
    }

    public function schema(): Schema
    {
        return $this->physical()->output()->settled();
    }

    protected function startsStream(): bool
    {
        return $this->node instanceof Read || $this->node instanceof Union;
    }

    private function bindSource(): PhysicalPlan
    {
        assert($this->node instanceof Source, 'Only a chain is left unbound above a source.');
        $inputs = [];

        foreach ($this->inputs as $input) {
            $input->schema();
            $inputs[] = $input->physical();
        }

        try {
            return $this->physical = $this->node->bind($inputs);
        } catch (Exception $failure) {
            throw Blame::on($this->node, $failure);
        }
    }
}
