<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Runtime\Metrics\SourceLog;
use Flow\ETL\Values\Column\Backend;

/** What the parts of one run share. */
final class FlowContext
{
    /** @param ?SourceLog $sourceLog set by a run that reports on its sources */
    public function __construct(
        public readonly Config $config,
        public readonly ?SourceLog $sourceLog = null,
    ) {}

    public function backend(): Backend
    {
        return $this->config->backend();
    }
}
