<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use PHPUnit\Framework\Assert;

/** The libraries that the system has, which Composer only suggests. */
final class Packages
{
    /** @param string $folder on the include path, as in `Doctrine/DBAL` */
    public static function load(string $folder): void
    {
        self::need(stream_resolve_include_path("{$folder}/autoload.php") !== false, $folder);

        require_once "{$folder}/autoload.php";
    }

    public static function need(bool $isThere, string $what): void
    {
        if (!$isThere) {
            getenv('FLOW_TEST_DATABASES') === 'required'
                ? Assert::fail("Needs {$what}.")
                : Assert::markTestSkipped("Needs {$what}.");
        }
    }
}
