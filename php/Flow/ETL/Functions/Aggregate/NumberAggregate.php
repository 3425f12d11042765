<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Number\NumberInText;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;

/**
 * An aggregate of numbers. The planner converts a column of text before it gets here.
 *
 * @internal
 */
abstract class NumberAggregate extends ColumnAggregate
{
    /** The function's name in the DSL. */
    abstract protected function name(): string;

    /** What gives the numbers, if the column is text. */
    final public function conversion(Schema $input): ?ScalarFunction
    {
        return Expressions::kind($this->column($input)) === ColumnKind::String
            ? new NumberInText($this->reference, "{$this->name()}()")
            : null;
    }

    /** The same result, under the same name, from the column that holds its conversion. */
    final public function converted(Schema $input, string $column): static
    {
        $copy = clone $this;
        $copy->reference = new ColumnReference($column, $this->definition($input)->name());

        return $copy;
    }

    final public function overflow(Type $type): EvaluationException
    {
        return new EvaluationException(
            "The {$this->name()} of column \"{$this->reference->to()}\" does not fit {$type->toString()}. Cast the column to a wider type, such as float.",
        );
    }

    /** Integer, float or decimal. */
    final protected function numberKind(ScalarFunction $column): ColumnKind
    {
        TypeErrors::requireUnambiguous($column);

        return in_array(Expressions::kind($column), [ColumnKind::String, ColumnKind::Null], true)
            ? ColumnKind::Float
            : Coercion::numberKind("{$this->name()}()", $column);
    }

    final protected function fitted(string $number, DecimalType $type): string
    {
        return $type->holds($number) ? $number : throw $this->overflow($type);
    }
}
