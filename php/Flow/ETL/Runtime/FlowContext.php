<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Runtime\Engine\ErrorGuard;
use Flow\ETL\Runtime\Heartbeat\Monitor;
use Flow\ETL\Runtime\Metrics\SourceLog;
use Flow\ETL\Values\Column\Backend;

/** What the parts of one run share. */
final class FlowContext
{
    /**
     * @internal
     * @param ?SourceLog $sourceLog set by a run that reports on its sources
     * @param ?OpenLoaders $outerLoaders those of the run that this one is part of
     * @param ?Monitor $monitor set by a run with a heartbeat
     */
    public function __construct(
        public readonly Config $config,
        /** @internal */
        public readonly ?SourceLog $sourceLog = null,
        /** @internal */
        public readonly ?OpenLoaders $outerLoaders = null,
        /** @internal */
        public readonly ?Monitor $monitor = null,
        /** @internal */
        public readonly RunLog $log = new RunLog(),
    ) {}

    public function backend(): Backend
    {
        return $this->config->backend();
    }

    /** @internal Null without an error handler. */
    public function guard(): ?ErrorGuard
    {
        $handler = $this->config->errorHandler();

        return $handler === null ? null : new ErrorGuard($handler, $this->backend(), $this->log);
    }
}
