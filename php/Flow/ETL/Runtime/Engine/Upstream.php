<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Closure;
use Flow\ETL\Values\Rows;
use Generator;
use Throwable;

/**
 * Ends a step's input when the step fails. Unless `zend.exception_ignore_args` is on, the trace of an exception holds
 * the step's arguments, and would keep the steps before it alive with all that they spilled.
 *
 * @internal
 */
final class Upstream
{
    private bool $isStarted = false;
    private bool $isCut = false;

    /**
     * @param Generator<int, Rows> $batches
     * @param Closure(Generator<int, Rows>): Generator<int, Rows> $step
     *
     * @return Generator<int, Rows>
     */
    public static function feed(Generator $batches, Closure $step): Generator
    {
        $upstream = new self();
        $lent = $upstream->lend($batches);

        return $upstream->watch($step($lent), $lent);
    }

    /**
     * @param Generator<int, Rows> $input
     * @return Generator<int, Rows>
     */
    private function lend(Generator $input): Generator
    {
        $this->isStarted = true;

        // Not current() and next(): below those, PHP 8.5 crashes when a callback exits.
        foreach ($input as $rows) {
            yield $rows;

            if ($this->isCut) {
                return;
            }
        }
    }

    /**
     * @param Generator<int, Rows> $output
     * @param Generator<int, Rows> $lent
     *
     * @return Generator<int, Rows>
     */
    private function watch(Generator $output, Generator $lent): Generator
    {
        try {
            foreach ($output as $rows) {
                yield $rows;
            }
        } catch (Throwable $failure) {
            $this->isCut = true;

            if ($this->isStarted) {
                $lent->next();
            }

            throw $failure;
        }
    }
}
