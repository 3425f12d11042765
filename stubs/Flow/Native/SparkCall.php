<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * A statement that is under way on a cluster. It is interrupted when this goes.
 *
 * @internal
 */
class SparkCall
{
    /** Waits for about 10 ms at most, and gives an event in JSON. */
    public function poll(): string {}

    /** Those of the last event. */
    public function takeRows(): ?Rows {}

    public function close(): void {}
}
