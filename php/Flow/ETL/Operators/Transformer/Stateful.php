<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Operators\Transformer;

interface Stateful extends Transformer
{
    /** A copy that has seen no rows. Each run gets its own. */
    public function fresh(): Transformer;
}
