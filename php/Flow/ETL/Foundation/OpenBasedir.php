<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

use Flow\ETL\Foundation\Exception\RuntimeException;

/**
 * The native engine opens files by itself, so PHP is asked first whether `open_basedir` allows them.
 *
 * @internal
 */
final class OpenBasedir
{
    public static function isSet(): bool
    {
        return (string) ini_get('open_basedir') !== '';
    }

    /** @param string $path absolute, or that of a stream wrapper, which the engine never opens */
    public static function check(string $path): void
    {
        $refusal = self::refusal($path);

        if ($refusal !== null) {
            throw $refusal;
        }
    }

    public static function refusal(string $path): ?RuntimeException
    {
        if (!self::isSet() || str_contains($path, '://') && !str_starts_with($path, '/')) {
            return null;
        }

        $isRefused = false;

        // PHP follows links as it checks, and warns here for no other reason.
        set_error_handler(static function () use (&$isRefused): bool {
            return $isRefused = true;
        });
        $exists = file_exists($path);
        restore_error_handler();

        return $exists || !$isRefused
            ? null
            : new RuntimeException(sprintf(
                'Cannot use "%s": it is, or links to, a place outside open_basedir (%s). '
                . 'Use another path, or add this one to the setting.',
                $path,
                ini_get('open_basedir'),
            ));
    }
}
