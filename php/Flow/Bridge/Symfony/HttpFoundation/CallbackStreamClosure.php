<?php

declare(strict_types=1);

namespace Flow\Bridge\Symfony\HttpFoundation;

use Closure;
use Flow\ETL\Runtime\Metrics\Report;

/** @internal */
final class CallbackStreamClosure implements StreamClosure
{
    /** @param Closure(?Report): mixed $callback */
    public function __construct(
        private readonly Closure $callback,
    ) {}

    public function onComplete(?Report $report): void
    {
        ($this->callback)($report);
    }
}
