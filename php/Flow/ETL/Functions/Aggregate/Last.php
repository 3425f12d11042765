<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Edge;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;

/** @internal */
final class Last extends ColumnAggregate
{
    public function accumulator(Schema $input): Accumulator
    {
        return new Edge(last: true);
    }

    protected function suffix(): string
    {
        return '_last';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        return Expressions::type($column);
    }
}
