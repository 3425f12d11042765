<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Join;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Throwable;

/**
 * The part of a join's condition that is evaluated for each pair of rows.
 *
 * @internal
 */
final class PairTest
{
    /**
     * @param ScalarFunction $function bound to the schema
     * @param list<array{?int, ?int}> $columns for each column of the schema, its position on the left or on the right
     */
    public function __construct(
        public readonly ScalarFunction $function,
        public readonly Schema $schema,
        public readonly array $columns,
    ) {}

    /** @return array{list<mixed>, ?Throwable} the verdicts on the pairs before the first that it fails on, and that failure */
    public function judge(Rows $pairs, Backend $backend): array
    {
        $batch = new Batch($pairs, $backend);
        $verdicts = $batch->cut($batch->evaluate($this->function));
        $failure = $batch->failure(0);

        return [
            $verdicts,
            // The number of a pair would tell the user nothing.
            $failure instanceof EvaluationException
                ? new EvaluationException(
                    "In the condition of a join: {$failure->reason}",
                    previous: $failure->getPrevious(),
                )
                : $failure,
        ];
    }
}
