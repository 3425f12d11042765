<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\DecliningPart;
use Flow\ETL\IO\Native\Description\ExpressionEncoder;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Operators\ExpressionStep;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Values\Column\RustBackend;

/**
 * A filter or a new column. PHP evaluates the batches that a kernel declines.
 *
 * @internal
 */
final class ExpressionPart implements DecliningPart
{
    private readonly string $description;

    /** @throws NoKernel */
    public function __construct(
        private readonly ExpressionStep $step,
    ) {
        $expression = ExpressionEncoder::encode($step->function);
        $refusesNull = $step instanceof ScalarFunctionTransformer && $step->refusesNull;
        $expression = $refusesNull ? ['not_null' => $expression] : $expression;
        $this->description = Plan::step([
            'rows' => $step instanceof ScalarFunctionTransformer
                ? ['with_column' => ['position' => $step->index, 'value' => $expression]]
                : ['filter' => $expression],
        ]);
    }

    public function description(): string
    {
        return $this->description;
    }

    public function name(): string
    {
        // Not the expression itself: reports are logged, and its literals may be secret.
        return $this->step instanceof ScalarFunctionTransformer
            ? "column: {$this->step->definition->name()}"
            : 'filter: ' . implode(', ', Expressions::columns($this->step->function) ?? []);
    }

    public function answer(Request $request): Answer
    {
        $rows = Run::wrap(
            $request->rows ?? throw new InvalidLogicException('The engine declined no rows.'),
            $this->step->input(),
        );
        $outcome = $this->step->apply($rows, new RustBackend(), $request->number('first_row'));

        return new Answer($outcome->rows, failure: $outcome->failure);
    }
}
