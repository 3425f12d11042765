<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use ErrorException;

/**
 * Fails the process on a deprecation in our code. The system's PHPUnit and DBAL may be older than the PHP that runs
 * them, so theirs are dropped.
 */
final class Deprecations
{
    /** @var array<string, true> */
    private static array $found = [];

    /** PHPUnit 9 sets no handler beside this one, so this one also turns warnings and notices into exceptions. */
    public static function watch(): void
    {
        set_error_handler(self::handle(...));
        // Registered during shutdown, it comes last, and its exit() keeps no other function from running.
        register_shutdown_function(register_shutdown_function(...), self::report(...));
    }

    private static function handle(int $level, string $message, string $file, int $line): bool
    {
        if ($level !== E_DEPRECATED && $level !== E_USER_DEPRECATED) {
            return ($level & error_reporting()) === 0
                ? false
                : throw new ErrorException($message, 0, $level, $file, $line);
        }

        // A library raises E_USER_DEPRECATED in its own file, about its caller.
        if ($level === E_USER_DEPRECATED || !self::isForeign($file)) {
            // Kept for the end: an exception could be caught by the code under test.
            self::$found["Deprecated: {$message} in {$file} on line {$line}"] = true;
        }

        return true;
    }

    private static function isForeign(string $file): bool
    {
        $root = dirname(__DIR__, 2);

        if (str_starts_with($file, "{$root}/")) {
            return str_starts_with($file, "{$root}/vendor/");
        }

        foreach (explode(PATH_SEPARATOR, get_include_path()) as $folder) {
            if (str_starts_with($folder, '/') && str_starts_with($file, "{$folder}/")) {
                return true;
            }
        }

        return false;
    }

    private static function report(): void
    {
        if (self::$found !== []) {
            fwrite(STDERR, "\n" . implode("\n", array_keys(self::$found)) . "\n");
            exit(1);
        }
    }
}
