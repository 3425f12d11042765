<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config\Algorithm;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Memory\Unit;

final class HashJoinBuilder extends SpillingBuilder implements JoinAlgorithmBuilder
{
    /** Has no effect. It bounds what Flow copies to each worker process, and our threads share one right side. */
    public function broadcastLimit(Unit $broadcastLimit): self
    {
        $bytes = $broadcastLimit->inBytes();

        return $bytes > 0
            ? $this
            : throw new InvalidArgumentException("broadcastLimit() needs 1 or more bytes, but got {$bytes}.");
    }
}
