<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Closure;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/**
 * A step that evaluates one bound function, a batch at a time.
 *
 * @internal
 */
abstract class ExpressionStep extends BatchStep
{
    public function __construct(
        Schema $input,
        Schema $output,
        public readonly ScalarFunction $function,
    ) {
        parent::__construct($input, $output);
    }

    /** @param int $firstRowIndex how many rows this step was given before this batch */
    abstract public function apply(Rows $rows, Backend $backend, int $firstRowIndex): Outcome;

    final public function functions(): array
    {
        return [$this->function];
    }

    final public function start(Backend $backend): Closure
    {
        return fn(Rows $rows, int $firstRowIndex): Outcome => $this->apply($rows, $backend, $firstRowIndex);
    }
}
