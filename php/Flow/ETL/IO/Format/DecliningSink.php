<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\Values\Rows;

/**
 * A native sink whose encoder leaves some batches to PHP.
 *
 * @internal
 */
interface DecliningSink extends NativeSink
{
    /**
     * @param int $firstRow how many rows the write was given before these
     *
     * @return string a line for each row
     */
    public function encodeDeclined(Rows $body, int $firstRow): string;
}
