<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/**
 * An accumulator whose result for no values is something other than null.
 *
 * @internal
 */
interface NeverNull extends Accumulator
{
    public function blank(): mixed;
}
