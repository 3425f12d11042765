<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Foundation\Exception\ConstraintViolationException;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Values\Rows;

/**
 * The rows that a table shows, and whether another follows them.
 *
 * @internal
 */
final class FirstRows
{
    private function __construct(
        public readonly Rows $rows,
        public readonly bool $hasMore,
    ) {}

    /** @param Query $query limited to one row more than `$count` */
    public static function of(Query $query, int $count, bool $writes): self
    {
        return $query->complete(static function (PhysicalPlan $plan, FlowContext $context) use ($count, $writes): self {
            [$batches, $seen] = [[], 0];

            try {
                foreach (Executor::run($plan, $context) as $batch) {
                    $batches[] = $batch;
                    $seen += $batch->count();
                }
            } catch (ConstraintViolationException|CorruptedRecordException|EvaluationException $failure) {
                // Nobody asked for the row that failed. But a write that is lost with it must be reported.
                $seen = $seen === $count && !$writes ? $seen + 1 : throw $failure;
            }

            $rows = Rows::concat($plan->output(), $context->backend(), ...$batches);

            return new self($rows->take($count), $seen > $count);
        });
    }
}
