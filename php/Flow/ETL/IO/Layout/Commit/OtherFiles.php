<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

/**
 * What overwrite() and replace() do about files in a partition that the destination did not name.
 *
 * @internal
 */
enum OtherFiles
{
    case Keep;
    case Refuse;
    case Remove;
}
