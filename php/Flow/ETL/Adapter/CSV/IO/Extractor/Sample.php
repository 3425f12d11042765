<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

/** @internal How much of a file was sampled. */
final readonly class Sample
{
    /**
     * @param bool $complete whether the sample reached the end of the file
     * @param bool $clean whether no corrupted record was passed over
     */
    public function __construct(
        public int $rows,
        public int $bytes,
        public bool $complete,
        public bool $clean,
    ) {}
}
