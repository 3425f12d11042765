<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Values\Memory\Unit;

/** PHP's own heap, sampled at the start and at each batch. ProcessUsage includes the extension's memory. */
final class HeapUsage
{
    /** @internal */
    public function __construct(
        private readonly int $initial,
        private readonly int $min,
        private readonly int $max,
    ) {}

    public function initial(): Unit
    {
        return Unit::fromBytes($this->initial);
    }

    public function min(): Unit
    {
        return Unit::fromBytes($this->min);
    }

    public function max(): Unit
    {
        return Unit::fromBytes($this->max);
    }

    /** @return array{initial_bytes: int, min_bytes: int, max_bytes: int} */
    public function normalize(): array
    {
        return ['initial_bytes' => $this->initial, 'min_bytes' => $this->min, 'max_bytes' => $this->max];
    }
}
