<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\IO\Table\Fault;

/** @internal A line at the end of a file that may or may not be a row. */
final readonly class Refusal
{
    public function __construct(
        public int $offset,
        public Fault $fault,
    ) {}
}
