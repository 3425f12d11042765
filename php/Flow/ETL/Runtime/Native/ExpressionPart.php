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
use Flow\ETL\Runtime\Engine\ErrorGuard;
use Flow\ETL\Values\Column\RustBackend;

/**
 * A filter or a new column. PHP evaluates the batches that a kernel declines or, under an error handler, the rows.
 *
 * @internal
 */
final class ExpressionPart implements DecliningPart
{
    private readonly string $description;

    /** @throws NoKernel */
    public function __construct(
        private readonly ExpressionStep $step,
        private readonly ?ErrorGuard $guard,
    ) {
        $expression = ExpressionEncoder::encode($step->function);
        $refusesNull = $step instanceof ScalarFunctionTransformer && $step->refusesNull;
        $expression = $refusesNull ? ['not_null' => $expression] : $expression;
        $rowStep = $step instanceof ScalarFunctionTransformer
            ? ['with_column' => ['position' => $step->index, 'value' => $expression]]
            : ['filter' => $expression];
        $this->description = Plan::step($guard === null ? ['rows' => $rowStep] : ['rejecting' => $rowStep]);
    }

    public function description(): string
    {
        return $this->description;
    }

    public function name(): string
    {
        // Not the expression itself: reports are logged, and its literals may be secret.
        $read = implode(', ', Expressions::columns($this->step->function) ?? []);
        $name = $this->step instanceof ScalarFunctionTransformer ? $this->step->definition->name() : null;
        // A column with no name of its own is named as its expression prints, with any text in quotes.
        $text = $name === null ? "filter: {$read}" : "column: {$name}";

        return (string) preg_replace("/'.*'/s", "'...'", $text);
    }

    public function answer(Request $request): Answer
    {
        $rows = Run::wrap(
            $request->rows ?? throw new InvalidLogicException('The engine declined no rows.'),
            $this->step->input(),
        );
        $apply = $this->step->start(new RustBackend());
        $firstRow = $request->number('first_row');
        /** @var list<int> $rejects */
        $rejects = $request->details['rejects'];
        $outcome = match (true) {
            $this->guard === null => $apply($rows, $firstRow),
            $rejects === [] => $this->guard->skipping($apply)->apply($rows, $firstRow),
            default => $this->guard->skipping($apply)->judge($this->step->function, $rows, $firstRow, $rejects),
        };

        return new Answer($outcome?->rows, failure: $outcome?->failure);
    }
}
