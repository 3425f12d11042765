<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Total;
use Flow\ETL\Kernels\LongDivision;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Value\Decimals;
use Flow\Types\Value\RoundingRule;

/** @internal */
final class Average extends NumberAggregate implements WindowFunction
{
    /** The units of a longer total, such as an exact one of floats, might not fit a float. */
    private const LONGEST_TOTAL = 200;

    /** @param bool $exact floats are added as the decimals that they print as */
    public function __construct(
        Reference $reference,
        public readonly ?int $scale = null,
        public readonly RoundingRule $rounding = Rounding::HALF_UP,
        public readonly bool $exact = false,
    ) {
        if ($scale === null && $rounding !== Rounding::HALF_UP) {
            throw new InvalidArgumentException('average() got a rounding but no scale to round to. Pass a scale too.');
        }

        parent::__construct($reference);
    }

    public function over(Window $window): WindowFunction
    {
        return new WindowCall(WindowKind::Average, $this->reference, $this, window: $window);
    }

    public function accumulator(Schema $input): Accumulator
    {
        $column = $this->column($input);
        $type = $this->resultType($column);

        return new Total(Expressions::kind($column), $this->exact, fn(
            int|float|string $total,
            int $count,
        ): float|string => $type instanceof DecimalType
            ? $this->fitted(
                LongDivision::rounded((string) $total, (string) $count, (int) $this->scale, $this->rounding),
                $type,
            )
            : $this->round(self::mean($total, $count)));
    }

    protected function name(): string
    {
        return 'average';
    }

    protected function suffix(): string
    {
        return '_avg';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        $this->numberKind($column);
        $type = Expressions::type($column);

        if (!$type instanceof DecimalType || $this->scale === null) {
            return new FloatType();
        }

        if (abs($this->scale) > DecimalType::MAX_PRECISION) {
            throw new InvalidArgumentException(
                "average() of decimals needs a scale from -38 to 38, but got {$this->scale}.",
            );
        }

        $scale = max(0, $this->scale);

        // One more digit before the point takes a carry.
        return new DecimalType(min($type->precision - $type->scale + 1 + $scale, DecimalType::MAX_PRECISION), $scale);
    }

    /** One division, by a count of units, keeps the mean of 0.10, 0.10 and 0.10 at 0.1. */
    private static function mean(int|float|string $total, int $count): float
    {
        return is_string($total) && strlen($total) <= self::LONGEST_TOTAL
            ? floatval(str_replace('.', '', $total)) / ($count * floatval('1e' . Decimals::scale($total)))
            : floatval($total) / $count;
    }

    /** Rounds the digits that the mean prints as, so 1.005 is a tie although its float lies just below. */
    private function round(float $mean): float
    {
        return $this->scale !== null && is_finite($mean)
            ? floatval(Decimals::round(Decimals::fromFloat($mean), $this->scale, $this->rounding))
            : $mean;
    }
}
