<?php

declare(strict_types=1);

namespace Flow\Installer;

/**
 * The copy of Flow Native that this file is part of.
 *
 * @internal
 */
final class Package
{
    /** @return non-empty-string */
    public static function root(): string
    {
        return dirname(__DIR__, 3);
    }

    public static function version(): string
    {
        /** @var array{version: string} $manifest */
        $manifest = json_decode(Files::read(self::root() . '/composer.json'), true, flags: JSON_THROW_ON_ERROR);

        return $manifest['version'];
    }

    /** All that a build of the extension must share with the running PHP, such as `php8.2-nts-linux-glibc-x86_64`. */
    public static function platform(): string
    {
        return implode('-', [
            'php' . PHP_MAJOR_VERSION . '.' . PHP_MINOR_VERSION,
            (PHP_ZTS ? 'zts' : 'nts') . (PHP_DEBUG ? '-debug' : ''),
            strtolower(PHP_OS) . (PHP_OS === 'Linux' ? '-' . self::libc() : ''),
            php_uname('m'),
        ]);
    }

    /** Asks the process and not the system, where both may be installed. */
    private static function libc(): string
    {
        $mappings = is_readable('/proc/self/maps') ? Files::read('/proc/self/maps') : '';

        return str_contains($mappings, '/ld-musl-') ? 'musl' : 'glibc';
    }
}
