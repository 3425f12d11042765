<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Middle;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Native\FloatType;

/**
 * The middle value, or the mean of the two middle ones.
 *
 * @internal
 */
final class Median extends ColumnAggregate
{
    public function accumulator(Schema $input): Accumulator
    {
        return new Middle();
    }

    protected function suffix(): string
    {
        return '_median';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        self::requireNumbers('median()', $column);

        return new FloatType();
    }
}
