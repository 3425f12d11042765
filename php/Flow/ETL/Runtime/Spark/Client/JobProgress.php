<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Client;

/**
 * What Spark last said of one statement. The tasks grow in number as it plans further stages.
 *
 * @internal
 */
final readonly class JobProgress
{
    public function __construct(
        public int $tasks = 0,
        public int $completedTasks = 0,
        public int $bytesRead = 0,
    ) {}
}
