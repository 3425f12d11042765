<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/** Reduces the rows of each group to one value. Only the library implements it. */
interface AggregatingFunction
{
    /** The column that is read; null if only the rows themselves count. */
    public function reference(): ?Reference;

    /**
     * The result column. Throws if the function cannot work with the input's type.
     *
     * @internal
     */
    public function definition(Schema $input): Definition;

    /** @internal */
    public function accumulator(Schema $input): Accumulator;
}
