<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/**
 * An accumulator that keeps values, so that its memory depends on the rows and not only on the groups.
 *
 * @internal
 */
interface Growing extends Accumulator {}
