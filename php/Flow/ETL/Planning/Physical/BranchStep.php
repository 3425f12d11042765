<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

use Closure;
use Fiber;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Operators\SeesBatches;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Shows each batch to a plan of its own, and passes it on. An engine runs that plan and calls `fork()`.
 *
 * Steps pull their input, but these batches arrive at the pace of the main plan. So the side plan runs in a fiber,
 * which sleeps in its source until the next one comes. Any verb works there, and no rows pile up.
 *
 * @internal
 */
final class BranchStep extends SchemaKeepingStep implements SeesBatches
{
    /** @param string $write the label of the last step of the side plan */
    public function __construct(
        Schema $schema,
        private readonly string $write,
    ) {
        parent::__construct($schema);
    }

    /**
     * @param iterable<Rows> $batches
     * @param Closure(): int $runSide runs the side plan to its end
     * @return Generator<int, Rows>
     */
    public function fork(iterable $batches, Closure $runSide): Generator
    {
        $fiber = new Fiber($runSide);
        self::check($fiber, $fiber->start());

        foreach ($batches as $rows) {
            // A limit can end the side plan early.
            if ($fiber->isSuspended()) {
                self::check($fiber, $fiber->resume($rows));
            }

            yield $rows;
        }

        if ($fiber->isSuspended()) {
            self::check($fiber, $fiber->resume());
        }
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        throw new InvalidLogicException('A branch has a plan of its own, so an engine has to call fork().');
    }

    public function label(): string
    {
        return "Branch: {$this->write}";
    }

    private static function check(Fiber $fiber, mixed $waiter): void
    {
        if ($fiber->isSuspended() && $waiter !== BranchInlet::class) {
            throw new InvalidLogicException(
                'Code in a branch must not suspend its fiber. Run that loader in a frame of its own.',
            );
        }
    }
}
