<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * A step that evaluates one bound function, a batch at a time.
 *
 * @internal
 */
abstract class ExpressionStep implements Step
{
    public function __construct(
        private readonly Schema $input,
        public readonly ScalarFunction $function,
    ) {}

    /** @param int $firstRowIndex how many rows this step was given before this batch */
    abstract public function apply(Rows $rows, Backend $backend, int $firstRowIndex): Outcome;

    final public function input(): Schema
    {
        return $this->input;
    }

    final public function run(iterable $batches, Backend $backend): Generator
    {
        $seen = 0;

        foreach ($batches as $rows) {
            $outcome = $this->apply($rows, $backend, $seen);
            $seen += $rows->count();

            if (!$outcome->rows->isEmpty()) {
                yield $outcome->rows;
            }

            if ($outcome->failure !== null) {
                throw $outcome->failure;
            }
        }
    }
}
