<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Closure;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * A step that turns each batch into one batch, so an error handler can have it pass over a row that fails.
 *
 * @internal
 */
abstract class BatchStep implements Step
{
    public function __construct(
        private readonly Schema $input,
        private readonly Schema $output,
    ) {}

    /** @return Closure(Rows, int): Outcome for one run; it takes a batch and the number of rows before it */
    abstract public function start(Backend $backend): Closure;

    /** @return list<ScalarFunction> those that it evaluates */
    abstract public function functions(): array;

    final public function input(): Schema
    {
        return $this->input;
    }

    final public function output(): Schema
    {
        return $this->output;
    }

    final public function run(iterable $batches, Backend $backend): Generator
    {
        return self::drive($this->start($backend), $batches);
    }

    /**
     * @param Closure(Rows, int): Outcome $apply
     * @param iterable<Rows> $batches
     * @return Generator<int, Rows>
     */
    final public static function drive(Closure $apply, iterable $batches): Generator
    {
        $seen = 0;

        foreach ($batches as $rows) {
            $outcome = $apply($rows, $seen);
            $seen += $rows->count();

            if (!$outcome->rows->isEmpty()) {
                yield $outcome->rows;
            }

            if ($outcome->failure !== null) {
                throw $outcome->failure;
            }

            if ($outcome->isLast) {
                return;
            }
        }
    }
}
