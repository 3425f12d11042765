<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Heartbeat;

/** What happens when a heartbeat throws. */
enum HeartbeatFailure
{
    /** The run fails with that exception. */
    case stop;

    /** It goes to error_log(), and the run and its beats go on. */
    case log;
}
