<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

final class MemoryLimit
{
    /** Runs an action under a `memory_limit` of this many bytes more than are in use. */
    public static function leaving(int $bytes, callable $action): void
    {
        // @mago-expect lint:no-ini-set -- the setting is what is being tested
        $before = ini_set('memory_limit', (string) (memory_get_usage(true) + $bytes));

        try {
            $action();
        } finally {
            // @mago-expect lint:no-ini-set -- as above
            ini_set('memory_limit', $before);
        }
    }
}
