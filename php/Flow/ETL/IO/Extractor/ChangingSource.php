<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Values\Column\Backend;

/**
 * A source whose data may change from one run to the next.
 *
 * @internal
 */
interface ChangingSource extends Extractor
{
    /** A copy for one plan. It remembers what it learns about the data, so planning and reading agree. */
    public function open(Backend $backend, Resources $resources = new Resources()): static;
}
