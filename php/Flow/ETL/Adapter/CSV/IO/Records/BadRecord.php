<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

use Flow\ETL\IO\Table\Fault;

/** @internal A record that cannot become a row, and why. */
final readonly class BadRecord
{
    /**
     * @param int $row how many of its block's rows come before it
     * @param bool $isFatal whether the next record cannot be found, so that reading must end here
     */
    public function __construct(
        public int $row,
        public int $offset,
        public string $text,
        public Fault $fault,
        public bool $isFatal = false,
    ) {}
}
