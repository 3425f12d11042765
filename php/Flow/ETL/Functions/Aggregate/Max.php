<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Extreme;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;

final class Max extends ColumnAggregate
{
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
        return self::requireOrder('max()', $column);
    }
}
