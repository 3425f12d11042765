<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor\Sequence;

use Flow\ETL\Values\Cardinality;
use Flow\Types\Type;
use Generator;

/**
 * Values that are made as they are read.
 *
 * @internal
 */
interface Sequence
{
    public function type(): Type;

    public function size(): Cardinality;

    /** @return Generator<int, int|float> */
    public function physicals(): Generator;
}
