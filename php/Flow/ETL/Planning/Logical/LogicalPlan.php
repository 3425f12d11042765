<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Closure;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Sources;
use Flow\ETL\IO\Extractor\WritingSource;
use Flow\ETL\Operators\Step;
use Flow\ETL\Planning\Logical\Node\Cache;
use Flow\ETL\Planning\Logical\Node\Fork;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Write;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;

/**
 * A source and what is done to its rows, in order.
 *
 * @internal
 */
final class LogicalPlan
{
    /** @param list<Node> $nodes */
    public function __construct(
        public readonly Read $read,
        public readonly array $nodes = [],
    ) {}

    public function then(Node $node): self
    {
        return new self($this->read, [...$this->nodes, $node]);
    }

    public function open(Backend $backend, Resources $resources): self
    {
        return new self(
            $this->read->open($backend, $resources),
            array_map(static fn(Node $node): Node => $node instanceof Join
                ? $node->with($node->right->open($backend, $resources))
                : $node, $this->nodes),
        );
    }

    /** @param Closure(Extractor): Extractor $change applied to every source that is not made of others */
    public function mapSources(Closure $change): self
    {
        return new self(new Read(Sources::map($this->read->extractor, $change)), self::mapJoins($this->nodes, $change));
    }

    /** @return list<non-empty-list<Step>> the steps of each node */
    public function bind(): array
    {
        $schema = $this->read->schema();
        $afterWrite = $this->sourceWrites();
        $afterWritingJoin = false;
        $bound = [];

        foreach ($this->nodes as $node) {
            // A join reads all of its right side before it gives a row, so only a limit of none could cut that short.
            $skipsJoin = $afterWritingJoin && $node instanceof Limit && $node->limit === 0;
            $steps = $node->steps($schema, $afterWrite || $skipsJoin);
            $bound[] = $steps;
            $schema = $steps[count($steps) - 1]->output();
            $afterWrite = $afterWrite || self::isWrite($node);
            $afterWritingJoin = $afterWritingJoin || self::isWritingJoin($node);
        }

        return $bound;
    }

    /** @return non-empty-list<Schema> the input of each node, then the output of the last */
    public function schemas(): array
    {
        $schemas = [$this->read->schema()];

        foreach ($this->bind() as $steps) {
            $schemas[] = $steps[count($steps) - 1]->output();
        }

        return $schemas;
    }

    public function schema(): Schema
    {
        return $this->schemas()[count($this->nodes)];
    }

    /** Whether stopping early would keep rows from a write. */
    public function writes(): bool
    {
        return (
            $this->sourceWrites()
            || array_filter($this->nodes, self::isWrite(...)) !== []
            || array_filter($this->nodes, self::isWritingJoin(...)) !== []
        );
    }

    /**
     * @param list<Node> $nodes
     * @param Closure(Extractor): Extractor $change
     * @return list<Node>
     */
    private static function mapJoins(array $nodes, Closure $change): array
    {
        return array_map(static fn(Node $node): Node => match (true) {
            $node instanceof Join => $node->with($node->right->mapSources($change)),
            $node instanceof Fork => $node->with(self::mapJoins($node->nodes, $change)),
            default => $node,
        }, $nodes);
    }

    private function sourceWrites(): bool
    {
        return $this->read->extractor instanceof WritingSource && $this->read->extractor->writes();
    }

    private static function isWritingJoin(Node $node): bool
    {
        return $node instanceof Join && $node->right->writes();
    }

    private static function isWrite(Node $node): bool
    {
        return $node instanceof Write || $node instanceof Fork || $node instanceof Cache;
    }
}
