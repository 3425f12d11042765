<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Kernels\Accumulator\Quantiles;
use Flow\ETL\Kernels\Interpolation;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Value\Decimals;
use Flow\Types\Value\Preview;

/**
 * The number at a fraction of the way from the smallest to the largest, interpolated between its neighbours.
 *
 * @internal
 */
final class Quantile extends NumberAggregate implements WindowFunction
{
    /** As many as fit an integer. */
    private const MOST_DECIMALS = 18;

    /** As it prints, so that 0.95 is nineteen twentieths. */
    public readonly string $fraction;

    /** @param 'quantile'|'median' $name */
    public function __construct(
        Reference $reference,
        float $fraction,
        private readonly string $name = 'quantile',
    ) {
        if (!($fraction >= 0.0 && $fraction <= 1.0)) {
            throw new InvalidArgumentException(
                'quantile() needs a fraction from 0 to 1, such as 0.95 for the 95th percentile, but got '
                . Preview::of($fraction)
                . '.',
            );
        }

        $digits = Decimals::fromFloat($fraction);
        $this->fraction = Decimals::round($digits, min(Decimals::scale($digits), self::MOST_DECIMALS));
        parent::__construct($reference);
    }

    public function over(Window $window): WindowFunction
    {
        return new WindowCall(WindowKind::from($this->name), $this->reference, $this, window: $window);
    }

    public function accumulator(Schema $input): Quantiles
    {
        $type = $this->resultType($this->column($input));

        return new Quantiles(
            new Interpolation($this->fraction, $type instanceof DecimalType ? $type : null, $this->fitted(...)),
        );
    }

    protected function name(): string
    {
        return $this->name;
    }

    protected function suffix(): string
    {
        return "_{$this->name}";
    }

    protected function resultType(ScalarFunction $column): Type
    {
        $this->numberKind($column);
        [$type, $more] = [Expressions::type($column), Decimals::scale($this->fraction)];

        // With the fraction's decimals, the result is exact.
        return $type instanceof DecimalType
            ? new DecimalType(
                min($type->precision + $more, DecimalType::MAX_PRECISION),
                min($type->scale + $more, DecimalType::MAX_PRECISION),
            )
            : new FloatType();
    }
}
