<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Operators\ExpressionStep;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/** @internal */
final class ScalarFunctionFilterTransformer extends ExpressionStep
{
    public function __construct(Schema $input, ScalarFunction $condition)
    {
        TypeErrors::requireNoExpand('filter()', $condition);
        parent::__construct(
            $input,
            $input,
            TypeErrors::requireBoolean('filter()', Expressions::bind($condition, $input)),
        );
    }

    public function apply(Rows $rows, Backend $backend, int $firstRowIndex): Outcome
    {
        $batch = new Batch($rows, $backend);
        $kept = array_keys($batch->cut($batch->evaluate($this->function)), true, true);

        return Outcome::of(
            count($kept) === $rows->count() ? $rows : $rows->gather($kept),
            $batch,
            $firstRowIndex,
            $this,
        );
    }

    public function label(): string
    {
        return 'Transformer: ScalarFunctionFilterTransformer';
    }
}
