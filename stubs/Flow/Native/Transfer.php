<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * Requests that are under way. They are called off when this goes.
 *
 * @internal
 */
class Transfer
{
    /** Waits for about 10 ms at most, and tells whether it has ended. */
    public function wait(): bool {}

    /** In JSON, if it has failed. */
    public function failure(): ?string {}

    /** The result. */
    public function bytes(): string {}

    /** Waits a moment for an upload to clean up. */
    public function cancel(): void {}
}
