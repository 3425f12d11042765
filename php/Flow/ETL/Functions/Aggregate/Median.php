<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\DecimalMiddle;
use Flow\ETL\Kernels\Accumulator\Middle;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;

/**
 * The middle value, or the mean of the two middle ones.
 *
 * @internal
 */
final class Median extends NumberAggregate
{
    public function accumulator(Schema $input): Accumulator
    {
        $type = $this->resultType($this->column($input));

        return $type instanceof DecimalType
            ? new DecimalMiddle($type, fn(string $median): string => $this->fitted($median, $type))
            : new Middle();
    }

    protected function name(): string
    {
        return 'median';
    }

    protected function suffix(): string
    {
        return '_median';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        $this->numberKind($column);
        $type = Expressions::type($column);

        // Halving takes one more decimal.
        return $type instanceof DecimalType
            ? new DecimalType(
                min($type->precision + 1, DecimalType::MAX_PRECISION),
                min($type->scale + 1, DecimalType::MAX_PRECISION),
            )
            : new FloatType();
    }
}
