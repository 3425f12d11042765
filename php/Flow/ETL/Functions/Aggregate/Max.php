<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Extreme;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;

/** @internal */
final class Max extends ColumnAggregate implements WindowFunction
{
    public function over(Window $window): WindowFunction
    {
        return new WindowCall(WindowKind::Max, $this->reference, $this, window: $window);
    }

    public function accumulator(Schema $input): Accumulator
    {
        return new Extreme(Expressions::type($this->column($input)), largest: true);
    }

    protected function suffix(): string
    {
        return '_max';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        return TypeErrors::requireOrder('max()', $column);
    }
}
