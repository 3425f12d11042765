<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Collection;
use Flow\ETL\Kernels\Accumulator\Unique;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;

/**
 * The distinct values of a group, a null included, in order of first appearance.
 *
 * @internal
 */
final class CollectUnique extends ColumnAggregate
{
    public function accumulator(Schema $input): Accumulator
    {
        return new Unique(Expressions::type($this->column($input)), new Collection());
    }

    protected function suffix(): string
    {
        return '_collection_unique';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        return new ListType($column->returns());
    }
}
