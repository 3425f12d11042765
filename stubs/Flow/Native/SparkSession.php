<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * A session on a Spark Connect server, which is released when this goes. Only a build with the feature `spark` has this class.
 *
 * @internal
 */
class SparkSession
{
    /**
     * Makes no request, and never throws.
     *
     * @param string $options JSON
     */
    public static function open(string $options): SparkSession {}

    /** Makes the session on the server, with its settings. */
    public function configure(): SparkCall {}

    /** @param string $operation JSON */
    public function start(string $operation, ?Rows $rows = null): SparkCall {}

    /** Waits a moment for the server to stop its jobs. */
    public function close(): void {}
}
