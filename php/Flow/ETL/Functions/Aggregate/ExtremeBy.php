<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\Arrays\Field;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\ExtremeRow;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;

/**
 * `min_by()` and `max_by()`. Their column holds a `Pair` of a value and its rank.
 *
 * @internal
 */
final class ExtremeBy extends ColumnAggregate implements WindowFunction
{
    public function __construct(
        Reference $reference,
        public readonly bool $largest,
    ) {
        parent::__construct($reference);
    }

    public function over(Window $window): WindowFunction
    {
        return new WindowCall(
            $this->largest ? WindowKind::MaxBy : WindowKind::MinBy,
            $this->reference,
            $this,
            window: $window,
        );
    }

    public function accumulator(Schema $input): Accumulator
    {
        return new ExtremeRow(Expressions::type(new Field($this->column($input), 1)), $this->largest);
    }

    protected function suffix(): string
    {
        return $this->largest ? '_max_by' : '_min_by';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        return Expressions::type(new Field($column, 0));
    }
}
