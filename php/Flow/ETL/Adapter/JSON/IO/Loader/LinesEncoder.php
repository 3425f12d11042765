<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Loader;

use Flow\ETL\IO\Format\TextEncoder;
use Flow\ETL\Values\Rows;

/** @internal */
final readonly class LinesEncoder implements TextEncoder
{
    public function __construct(
        private RecordEncoder $records,
    ) {}

    public function encode(Rows $body): string
    {
        return implode("\n", [...$this->records->records($body), '']);
    }

    public function header(): string
    {
        return '';
    }
}
