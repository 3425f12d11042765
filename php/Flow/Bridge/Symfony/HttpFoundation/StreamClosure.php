<?php

declare(strict_types=1);

namespace Flow\Bridge\Symfony\HttpFoundation;

use Flow\ETL\Runtime\Metrics\Report;

/** Learns that a streamed response has been sent whole. */
interface StreamClosure
{
    /** @param ?Report $report if the configuration asks for one */
    public function onComplete(?Report $report): void;
}
