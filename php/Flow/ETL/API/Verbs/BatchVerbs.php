<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Closure;
use Flow\ETL\API\Arguments;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Batch;
use Flow\ETL\Planning\Logical\Node\BatchBy;
use Flow\ETL\Planning\Logical\Node\Collect;

/**
 * The verbs of DataFrame that decide how rows are cut into batches.
 *
 * @internal
 */
trait BatchVerbs
{
    /**
     * Batches of exactly this size, and a shorter last one. 0 and -1 stand for `collect()`.
     *
     * @param int $size
     */
    public function batchSize(mixed $size): DataFrame
    {
        $size = Arguments::integer('batchSize', $size);

        return match (true) {
            $size > 0 => $this->then(new Batch($size)),
            $size >= -1 => $this->collect(),
            default => throw new InvalidArgumentException(
                "batchSize() needs a number of rows, or 0 or -1 for one batch, but got {$size}.",
            ),
        };
    }

    /**
     * Cuts where the column's value changes, once a batch has `$minSize` rows. Equal values must be adjacent.
     *
     * @param string|Reference $column
     * @param ?int $minSize
     */
    public function batchBy(mixed $column, mixed $minSize = null): DataFrame
    {
        $minSize = Arguments::batchSize('batchBy', $minSize ?? 1);

        return $this->reading(
            'batchBy()',
            [new ColumnReference(Arguments::column('batchBy', $column)->to())],
            /** @param list<Reference> $keys */
            static fn(array $keys): Node => new BatchBy($keys[0]->to(), $minSize),
        );
    }

    /** Holds all rows in memory, as one batch. */
    public function collect(): DataFrame
    {
        return $this->then(new Collect());
    }

    /**
     * @param list<ScalarFunction> $operands
     * @param Closure(list<Reference>): Node $node
     */
    abstract private function reading(string $verb, array $operands, Closure $node): DataFrame;

    abstract private function then(Node $node): DataFrame;
}
