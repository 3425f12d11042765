<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** A feature needs a later PHP. */
final class RequiredPHPVersionException extends RuntimeException
{
    /** @internal */
    public static function checkHtml(string $user): void
    {
        if (PHP_VERSION_ID < 80_400) {
            throw new self("{$user} needs the HTML parser of PHP 8.4 or later, but this is PHP " . PHP_VERSION . '.');
        }
    }
}
