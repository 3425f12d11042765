<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

/** @internal What the first records of a file hold. */
final readonly class Sample
{
    /**
     * @param list<list<string>> $cells per header column, at least the cells that Evidence would keep
     * @param bool $complete whether the sample reached the end of the file
     * @param bool $clean whether no corrupted record was passed over
     */
    public function __construct(
        public array $cells,
        public int $rows,
        public int $bytes,
        public bool $complete,
        public bool $clean,
    ) {}
}
