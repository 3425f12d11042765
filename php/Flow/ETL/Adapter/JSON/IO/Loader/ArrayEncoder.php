<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Loader;

use Flow\ETL\IO\Format\FramedEncoder;
use Flow\ETL\Values\Rows;

/** @internal */
final readonly class ArrayEncoder implements FramedEncoder
{
    /** @param string $break what goes around each record: a line break or nothing */
    public function __construct(
        private RecordEncoder $records,
        private string $break,
    ) {}

    public function encode(Rows $body): string
    {
        return implode($this->separator(), $this->records->records($body));
    }

    public function footer(): string
    {
        return "{$this->break}]";
    }

    public function header(): string
    {
        return "[{$this->break}";
    }

    public function separator(): string
    {
        return ",{$this->break}";
    }
}
