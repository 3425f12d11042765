<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Closure;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Lets go of a step's input as soon as the step ends.
 *
 * Unless `zend.exception_ignore_args` is on, an exception's trace holds the arguments of the step that threw. Its input
 * would then live as long as the exception does, and with it the memory and the spill files of every earlier step.
 *
 * @internal
 */
final class Upstream
{
    /** @param ?Generator<int, Rows> $source */
    private function __construct(
        private ?Generator $source,
    ) {}

    /**
     * @param Generator<int, Rows> $batches
     * @param Closure(Generator<int, Rows>): Generator<int, Rows> $step
     * @return Generator<int, Rows>
     */
    public static function feed(Generator $batches, Closure $step): Generator
    {
        $upstream = new self($batches);

        return $upstream->releasedAfter($step($upstream->batches()));
    }

    /** @return Generator<int, Rows> */
    private function batches(): Generator
    {
        // A foreach would keep a reference of its own.
        while (($rows = $this->source?->current()) !== null) {
            yield $rows;

            $this->source?->next();
        }
    }

    /**
     * @param Generator<int, Rows> $output
     * @return Generator<int, Rows>
     */
    private function releasedAfter(Generator $output): Generator
    {
        try {
            foreach ($output as $rows) {
                yield $rows;
            }
        } finally {
            $this->source = null;
        }
    }
}
