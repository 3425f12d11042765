<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\IO\Stream\Input;

/** @internal What the first bytes of a file tell: enough to read any range of its records. */
final readonly class CSVFile
{
    /**
     * @param list<string> $header unique column names, one per cell; none for a file without records
     * @param int $dataOffset where the first record after the header starts
     * @param int $size PHP_INT_MAX for a stream whose end has not been seen
     */
    public function __construct(
        public string $path,
        public Dialect $dialect,
        public array $header,
        public int $dataOffset,
        public int $size,
        public Input $input,
    ) {}
}
