<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Flow\ETL\API\Arguments;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation\WithColumn;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Transformer\Rename\RenameColumnStrategy;
use Flow\ETL\Planning\Logical\Lowering\Composer;
use Flow\ETL\Planning\Logical\Lowering\OptionalNames;
use Flow\ETL\Planning\Logical\Lowering\PathVerbs;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\CollectRefs;
use Flow\ETL\Planning\Logical\Node\Discard;
use Flow\ETL\Planning\Logical\Node\DuplicateRow;
use Flow\ETL\Planning\Logical\Node\Until;
use Flow\ETL\Planning\Logical\Node\WithColumn as WithColumnNode;

/**
 * The verbs of DataFrame that end, copy or rename rows, or note their columns.
 *
 * @internal
 */
trait ChainVerbs
{
    /**
     * Ends before the first row for which the condition is not true. A write earlier in the chain still gets all rows.
     *
     * @param ScalarFunction $function
     */
    public function until(mixed $function): DataFrame
    {
        Arguments::expect('until', $function, ScalarFunction::class);

        return $this->then(
            Expressions::isPlain($function) ? new Until($function) : $this->composer()->until($function),
        );
    }

    /**
     * Puts an edited copy after each row that meets the condition. A new column is null in all other rows.
     *
     * @param WithColumn ...$columns
     */
    public function duplicateRow(mixed $condition, mixed ...$columns): DataFrame
    {
        foreach ($columns as $each) {
            Arguments::expect('duplicateRow', $each, WithColumn::class);
        }

        $edits = array_map(
            static fn(WithColumn $column): WithColumnNode => new WithColumnNode(
                $column->name,
                Arguments::instance('duplicateRow', $column->function, ScalarFunction::class),
            ),
            array_values($columns),
        );

        return $this->then(PathVerbs::duplicateRow(new DuplicateRow(Expressions::of($condition), $edits)));
    }

    /**
     * Renames every column, by each strategy in turn.
     *
     * @param RenameColumnStrategy ...$strategies
     */
    public function renameEach(mixed ...$strategies): DataFrame
    {
        foreach ($strategies as $each) {
            Arguments::expect('renameEach', $each, RenameColumnStrategy::class);
        }

        return $this->then(OptionalNames::renameEach(array_values($strategies)));
    }

    /**
     * Adds the columns at this point to `$references` when the frame runs.
     *
     * @param References $references
     */
    public function collectRefs(mixed $references): DataFrame
    {
        Arguments::expect('collectRefs', $references, References::class);

        return $this->then(new CollectRefs($references));
    }

    /** Runs everything before it, and passes no rows on. */
    public function void(): DataFrame
    {
        return $this->then(new Discard());
    }

    abstract private function composer(): Composer;

    abstract private function then(Node $node): DataFrame;
}
