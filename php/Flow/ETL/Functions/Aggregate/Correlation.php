<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Comovement;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Native\FloatType;

/**
 * Pearson's correlation. Its column holds a `Pair` of floats.
 *
 * @internal
 */
final class Correlation extends ColumnAggregate implements WindowFunction
{
    public function over(Window $window): WindowFunction
    {
        return new WindowCall(WindowKind::Correlation, $this->reference, $this, window: $window);
    }

    public function accumulator(Schema $input): Accumulator
    {
        return new Comovement();
    }

    protected function suffix(): string
    {
        return '_corr';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        return new FloatType();
    }
}
