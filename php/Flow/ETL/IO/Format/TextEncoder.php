<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\Values\Rows;

/** @internal */
interface TextEncoder
{
    /** Whole records, each with its line ending. */
    public function encode(Rows $body): string;

    /** What every file starts with. */
    public function header(): string;
}
