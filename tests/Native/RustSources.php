<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use FilesystemIterator;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;

final class RustSources
{
    /** @return array<string, string> the crate's files but for `tests.rs`, by module, such as `crate::values::batch` */
    public static function all(): array
    {
        [$directory, $sources] = [dirname(__DIR__, 2) . '/src', []];
        $files = new RecursiveDirectoryIterator($directory, FilesystemIterator::SKIP_DOTS);

        foreach (new RecursiveIteratorIterator($files) as $path => $_) {
            if (preg_match('~^(.*?)(?:/mod|/lib)?(?<!/tests)\.rs$~', substr($path, strlen($directory)), $name) === 1) {
                $sources['crate' . str_replace('/', '::', $name[1])] = file_get_contents($path);
            }
        }

        return $sources;
    }
}
