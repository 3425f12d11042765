<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Collection;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;

/**
 * All values of a group, nulls included, in input order.
 *
 * @internal
 */
final class Collect extends ColumnAggregate
{
    public function accumulator(Schema $input): Accumulator
    {
        return new Collection();
    }

    protected function suffix(): string
    {
        return '_collection';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        return new ListType($column->returns());
    }
}
