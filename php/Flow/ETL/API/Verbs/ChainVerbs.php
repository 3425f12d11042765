<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Flow\ETL\API\Arguments;
use Flow\ETL\API\Branch;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\API\Transformation\WithColumn;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Transformer;
use Flow\ETL\Operators\Transformer\Rename\RenameColumnStrategy;
use Flow\ETL\Planning\Logical\BranchInput;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Cache;
use Flow\ETL\Planning\Logical\Node\CollectRefs;
use Flow\ETL\Planning\Logical\Node\Discard;
use Flow\ETL\Planning\Logical\Node\DuplicateRow;
use Flow\ETL\Planning\Logical\Node\Fork;
use Flow\ETL\Planning\Logical\Node\RenameEach;
use Flow\ETL\Planning\Logical\Node\Transform;
use Flow\ETL\Planning\Logical\Node\Until;
use Flow\ETL\Planning\Logical\Node\WithColumn as WithColumnNode;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Storage\RowsStorage;

/**
 * The verbs of DataFrame that end, copy, store or hand over rows.
 *
 * @internal
 */
trait ChainVerbs
{
    /** Ends before the first row for which the condition is not true. A write earlier in the chain still gets all rows. */
    public function until(ScalarFunction $function): DataFrame
    {
        return $this->then(new Until($function));
    }

    /** Puts an edited copy after each row that meets the condition. A new column is null in all other rows. */
    public function duplicateRow(mixed $condition, WithColumn ...$columns): DataFrame
    {
        $edits = array_map(
            static fn(WithColumn $column): WithColumnNode => new WithColumnNode(
                $column->name,
                Arguments::instance('duplicateRow', $column->function, ScalarFunction::class),
            ),
            array_values($columns),
        );

        return $this->then(new DuplicateRow(Expressions::of($condition), $edits));
    }

    /** Renames every column, by each strategy in turn. */
    public function renameEach(RenameColumnStrategy ...$strategies): DataFrame
    {
        return $this->then(new RenameEach(array_values($strategies)));
    }

    /**
     * Stores the rows for `from_cache()`. They replace what the id held, and only if the run succeeds.
     *
     * @param ?string $id null for the id of the config
     */
    public function cache(?string $id = null, ?int $cacheBatchSize = null, ?RowsStorage $cache = null): DataFrame
    {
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

    /** Adds the columns at this point to `$references` when the frame runs. */
    public function collectRefs(References $references): DataFrame
    {
        return $this->then(new CollectRefs($references));
    }

    /** Runs everything before it, and passes no rows on. */
    public function void(): DataFrame
    {
        return $this->then(new Discard());
    }

    public function with(Transformer|Transformation $transformer): DataFrame
    {
        return $transformer instanceof Transformation ? $transformer($this) : $this->then(new Transform($transformer));
    }

    private function branch(Branch $branch): DataFrame
    {
        $input = new Read(new BranchInput($this->schema(...)));
        $side = (new DataFrame(new LogicalPlan($input), $this->config))
            ->with($branch->transformer)
            ->write($branch->write);

        if ($side->plan->read !== $input) {
            throw new InvalidLogicException('The transformation of a branch must build on the frame that it is given.');
        }

        // An onError() in the branch covers the whole frame, as anywhere else.
        return new DataFrame($this->plan->then(new Fork($side->plan->nodes, $this->planner())), $side->config);
    }
}
