<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\DigestSum;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Native\StringType;

/**
 * Adds up a column that holds a RowDigest.
 *
 * @internal
 */
final class MultisetHash extends ColumnAggregate
{
    public function accumulator(Schema $input): Accumulator
    {
        return new DigestSum();
    }

    protected function suffix(): string
    {
        return '_multiset_hash';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        return new StringType();
    }
}
