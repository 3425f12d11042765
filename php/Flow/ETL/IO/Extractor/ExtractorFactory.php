<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\IO\Extractor;
use Flow\ETL\Values\Rows;

/** Gives `joinEach()` the right side for one left batch, such as the result of a query for that batch's keys. */
interface ExtractorFactory
{
    public function from(Rows $rows): Extractor;
}
