<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Deviation;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Native\FloatType;

/**
 * The sample standard deviation, which is null for fewer than two values.
 *
 * @internal
 */
final class StandardDeviation extends NumberAggregate implements WindowFunction
{
    public function over(Window $window): WindowFunction
    {
        return new WindowCall(WindowKind::Deviation, $this->reference, $this, window: $window);
    }

    public function accumulator(Schema $input): Accumulator
    {
        return new Deviation();
    }

    protected function name(): string
    {
        return 'stddev';
    }

    protected function suffix(): string
    {
        return '_stddev';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        $this->numberKind($column);

        return new FloatType();
    }
}
