<?php

declare(strict_types=1);

namespace Flow\Tests\Parity\User;

use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\ExtractorFactory;
use Flow\ETL\Values\Rows;

/** Gives `joinEach()` one source for every batch. */
final class SameRightSide implements ExtractorFactory
{
    public function __construct(
        public readonly Extractor $extractor,
    ) {}

    public function from(Rows $rows): Extractor
    {
        return $this->extractor;
    }
}
