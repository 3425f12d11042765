<?php

declare(strict_types=1);

namespace Flow\CLI\Console;

use Flow\ETL\Foundation\Exception\RuntimeException;

/** @internal A suggested library: Composer's, or else the system's. */
final class Package
{
    /** @param string $folder where a distribution puts it on the include path */
    public static function require(string $class, string $name, string $folder): void
    {
        if (class_exists($class)) {
            return;
        }

        // The working directory is on the path too, and may hold anyone's files.
        $path = (string) get_include_path();
        $system = array_filter(explode(PATH_SEPARATOR, $path), static fn(string $root): bool => str_starts_with(
            $root,
            '/',
        ));

        foreach ($system as $root) {
            if (is_file("{$root}/{$folder}/autoload.php")) {
                set_include_path(implode(PATH_SEPARATOR, $system));
                require_once "{$root}/{$folder}/autoload.php";
                set_include_path($path);

                return;
            }
        }

        throw new RuntimeException("This needs the package {$name}. Run: composer require {$name}");
    }
}
