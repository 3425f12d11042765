<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\ExpressionStep;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/**
 * Adds a column, or replaces one in place.
 *
 * @internal
 */
final class ScalarFunctionTransformer extends ExpressionStep
{
    /** The column's position in the output. It is the input's width if the column is new. */
    public readonly int $index;

    public readonly Definition $definition;

    /** Whether the function can give a null that the declared column does not allow. */
    public readonly bool $refusesNull;

    public function __construct(Schema $input, string|Definition $column, ScalarFunction $function)
    {
        $bound = Expressions::bind(is_string($column) ? $function : new Cast($function, $column->type()), $input);

        $this->definition = is_string($column)
            ? new Definition($column, $bound->returns(), Expressions::isNullable($bound))
            : $column;
        $this->refusesNull = Expressions::isNullable($bound) && !$this->definition->isNullable();
        $name = $this->definition->name();
        $this->index = $input->has($name) ? $input->indexOf($name) : $input->count();
        parent::__construct($input, $input->edited($this->index, $this->definition), $bound);
    }

    public function apply(Rows $rows, Backend $backend, int $firstRowIndex): Outcome
    {
        $batch = new Batch($rows, $backend);
        $values = $batch->cut($batch->evaluate($this->function));
        $null = $this->refusesNull ? array_search(null, $values, true) : false;

        if ($null !== false) {
            $batch->fail($null, "Column \"{$this->definition->name()}\" got null. Declare it as nullable.");
        }

        $columns = $batch->rows()->columnList();
        $columns[$this->index] = $backend->column($this->definition->type(), $batch->cut($values));

        return Outcome::of(
            Rows::of($this->output(), array_values($columns), $batch->count),
            $batch,
            $firstRowIndex,
            $this,
        );
    }

    public function label(): string
    {
        return 'Transformer: ScalarFunctionTransformer';
    }
}
