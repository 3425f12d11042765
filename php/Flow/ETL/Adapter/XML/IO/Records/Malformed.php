<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Records;

use Exception;
use Flow\ETL\IO\Table\Fault;

/** @internal Carries a fault to where its file and line are known. */
final class Malformed extends Exception
{
    /** @param ?int $offset where the file cannot be read on; null for a fault of just one row */
    public function __construct(
        public readonly Fault $fault,
        public readonly ?int $offset = null,
    ) {
        parent::__construct($fault->reason);
    }
}
