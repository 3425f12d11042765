<?php

// The installer does without Composer's autoloader. That one runs the application's code, which has no business under
// sudo, and an unpacked archive has none.

declare(strict_types=1);

namespace Flow\Installer;

spl_autoload_register(static function (string $class): void {
    $file = dirname(__DIR__, 2) . '/' . strtr($class, '\\', '/') . '.php';

    if (is_file($file)) {
        require $file;
    }
});
