<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Closure;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Operators\BatchStep;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/** @internal */
final class UntilTransformer extends BatchStep
{
    public readonly ScalarFunction $condition;

    /** @param bool $drains whether to go on reading after the last row, because a write upstream must get every row */
    public function __construct(
        Schema $schema,
        ScalarFunction $condition,
        public readonly bool $drains,
    ) {
        parent::__construct($schema, $schema);
        TypeErrors::requireNoExpand('until()', $condition);
        $this->condition = TypeErrors::requireBoolean('until()', Expressions::bind($condition, $schema));
    }

    public function start(Backend $backend): Closure
    {
        $hasEnded = false;

        return function (Rows $rows, int $firstRowIndex) use ($backend, &$hasEnded): Outcome {
            /** @var bool $hasEnded */
            if ($hasEnded) {
                return new Outcome($rows->take(0));
            }

            $batch = new Batch($rows, $backend);
            $end = array_search(false, array_map(boolval(...), $batch->cut($batch->evaluate($this->condition))), true);
            $hasEnded = $end !== false;

            // A failure behind the end concerns a row that nobody asked for.
            return $end === false
                ? Outcome::of($batch->rows(), $batch, $firstRowIndex, $this)
                : new Outcome($rows->take($end), isLast: !$this->drains);
        };
    }

    public function functions(): array
    {
        return [$this->condition];
    }

    public function label(): string
    {
        return 'Transformer: UntilTransformer';
    }
}
