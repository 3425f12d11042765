<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Extreme;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;

final class Min extends ColumnAggregate
{
    public function accumulator(Schema $input): Accumulator
    {
        return new Extreme(Expressions::type($this->column($input)), largest: false);
    }

    protected function suffix(): string
    {
        return '_min';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        return self::requireOrder('min()', $column);
    }
}
