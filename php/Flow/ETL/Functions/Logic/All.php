<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Logic;

/** @internal */
final class All extends Connective
{
    protected function decisive(): bool
    {
        return false;
    }
}
