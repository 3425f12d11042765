<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

use Flow\ETL\Foundation\Exception\RuntimeException;

/**
 * Makes PHP's stream functions fail with an exception that carries their warning.
 *
 * @internal
 */
final class Warnings
{
    /**
     * @template T
     *
     * @param callable(): (T|false) $action fails by returning false or by raising a warning
     *
     * @return T
     */
    public static function toException(string $failure, callable $action): mixed
    {
        set_error_handler(
            static fn(int $_level, string $message): never => throw new RuntimeException("{$failure}: {$message}"),
            E_WARNING | E_NOTICE,
        );

        try {
            $result = $action();
        } finally {
            restore_error_handler();
        }

        return $result === false ? throw new RuntimeException("{$failure}.") : $result;
    }
}
