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
        return self::drive([$this->start($backend)], $batches);
    }

    /**
     * @param list<Closure(Rows, int): Outcome> $steps started ones, which each batch passes in turn
     * @param iterable<Rows> $batches
     * @return Generator<int, Rows>
     */
    final public static function drive(array $steps, iterable $batches): Generator
    {
        $seen = array_fill(0, count($steps), 0);

        foreach ($batches as $rows) {
            $end = null;

            foreach ($steps as $position => $apply) {
                $outcome = $apply($rows, $seen[$position]);
                $seen[$position] += $rows->count();
                $rows = $outcome->rows;
                // A later step sees only the rows before an earlier one's end, so its own end comes first.
                $end = $outcome->failure !== null || $outcome->isLast ? $outcome : $end;

                if ($rows->isEmpty()) {
                    break;
                }
            }

            if (!$rows->isEmpty()) {
                yield $rows;
            }

            if ($end === null) {
                continue;
            }

            if ($end->failure !== null) {
                throw $end->failure;
            }

            return;
        }
    }
}
