<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Closure;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\Conversion\CommonType;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Operators\BatchStep;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Native\StringType;

/**
 * Puts an edited copy after each row that meets a condition.
 *
 * @internal
 */
final class DuplicateRowTransformer extends BatchStep
{
    private readonly ScalarFunction $condition;

    /** @param list<ScalarFunctionTransformer> $edits applied to the copies in turn */
    public function __construct(
        Schema $input,
        ScalarFunction $condition,
        private readonly array $edits,
    ) {
        parent::__construct($input, $edits === [] ? $input : self::merged($input, $edits[count($edits) - 1]->output()));
        $this->condition = TypeErrors::requireBoolean('duplicateRow()', Expressions::bind($condition, $input));
    }

    public function start(Backend $backend): Closure
    {
        return fn(Rows $rows, int $firstRowIndex): Outcome => $this->apply($rows, $backend, $firstRowIndex);
    }

    public function functions(): array
    {
        return [
            $this->condition,
            ...array_map(static fn(ScalarFunctionTransformer $edit): ScalarFunction => $edit->function, $this->edits),
        ];
    }

    public function label(): string
    {
        return 'Transformer: DuplicateRowTransformer';
    }

    /** Numbers that a merge of schemas would turn into text meet as they do in `when()`. */
    private static function merged(Schema $originals, Schema $copies): Schema
    {
        $merged = $originals->merge($copies);

        foreach ($originals->all() as $original) {
            $column = $merged->get($original->name());
            $common = CommonType::of($original->type(), $copies->get($original->name())->type());

            if ($column->type() instanceof StringType && $common !== null && !$common instanceof StringType) {
                $merged = $merged->put(
                    new Definition($column->name(), $common, $column->isNullable(), $column->metadata()),
                );
            }
        }

        return $merged;
    }

    private function apply(Rows $rows, Backend $backend, int $firstRowIndex): Outcome
    {
        $batch = new Batch($rows, $backend);
        $originals = array_keys($batch->cut($batch->evaluate($this->condition)), true, true);
        $copies = $rows->gather($originals);

        foreach ($this->edits as $edit) {
            $outcome = $edit->apply($copies, $backend, 0);
            [$copies, $failure] = [$outcome->rows, $outcome->failure];

            if ($failure !== null) {
                $batch->fail(
                    $originals[$copies->count()],
                    $failure instanceof EvaluationException ? $failure->reason : $failure,
                    $failure->getPrevious(),
                );
            }
        }

        $order = [];

        for ($row = 0, $copy = 0; $row < $batch->count; $row++) {
            $order[] = $row;

            if (($originals[$copy] ?? null) === $row) {
                $order[] = $batch->count + $copy++;
            }
        }

        $output = $this->output();
        $both = Rows::concat(
            $output,
            $backend,
            $batch->rows()->castTo($output, $backend),
            $copies->castTo($output, $backend),
        );

        return Outcome::of($both->gather($order), $batch, $firstRowIndex, $this);
    }
}
