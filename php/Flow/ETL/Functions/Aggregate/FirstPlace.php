<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\LowestPlace;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;

/**
 * A number that orders the groups as their first rows would, had the rows been sorted by an integer column: stably,
 * and with nulls last. It means nothing else, and differs between the backends.
 *
 * @internal
 */
final class FirstPlace extends ColumnAggregate
{
    public function accumulator(Schema $input): Accumulator
    {
        return new LowestPlace();
    }

    protected function suffix(): string
    {
        return '';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        return new DecimalType(DecimalType::MAX_PRECISION, 0);
    }
}
