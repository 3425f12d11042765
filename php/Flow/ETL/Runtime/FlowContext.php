<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Values\Column\Backend;

/** What the parts of one run share. */
final class FlowContext
{
    public function __construct(
        public readonly Config $config,
    ) {}

    public function backend(): Backend
    {
        return $this->config->backend();
    }
}
