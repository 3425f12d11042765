<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Total;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Value\Decimals;

/** @internal */
final class Average extends ColumnAggregate implements WindowFunction
{
    /** @param bool $exact floats are added as the decimals that they print as */
    public function __construct(
        Reference $reference,
        public readonly int $scale = 2,
        public readonly Rounding $rounding = Rounding::HALF_UP,
        public readonly bool $exact = false,
    ) {
        parent::__construct($reference);
    }

    public function over(Window $window): WindowFunction
    {
        return new WindowCall(WindowKind::Average, $this->reference, $this, window: $window);
    }

    public function accumulator(Schema $input): Accumulator
    {
        return new Total(Expressions::kind($this->column($input)), $this->exact, fn(
            int|float|string $total,
            int $count,
        ): float => $this->round((float) $total / $count));
    }

    /**
     * Rounds the digits that the mean prints as, so 1.005 is a tie although its float lies just below.
     *
     * @internal
     */
    public function round(float $mean): float
    {
        return is_finite($mean)
            ? floatval(Decimals::round(Decimals::fromFloat($mean), $this->scale, $this->rounding))
            : $mean;
    }

    protected function suffix(): string
    {
        return '_avg';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        self::requireNumbers('average()', $column);

        return new FloatType();
    }
}
