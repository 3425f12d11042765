<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

use Closure;

/**
 * Keeps the first warning of one of PHP's file functions, out of sight of the application's error handler.
 *
 * @internal
 */
final class Warnings
{
    private string $first = '';

    /**
     * @template T
     *
     * @param Closure(): T $operation
     *
     * @return T
     */
    public function during(Closure $operation): mixed
    {
        $this->first = '';

        set_error_handler(function (int $_level, string $message): bool {
            $this->first = $this->first === '' ? $message : $this->first;

            return true;
        });

        try {
            return $operation();
        } finally {
            restore_error_handler();
        }
    }

    public function reason(): string
    {
        // PHP's warnings start with the function and its arguments, and end with the system's reason.
        $reason = (string) preg_replace('~^.*(?:: |errno=\d+ )~s', '', $this->first);

        return $reason === '' ? 'the system gave no reason' : $reason;
    }
}
