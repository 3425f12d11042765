<?php

declare(strict_types=1);

namespace Flow\Filesystem\Path;

/** @internal */
final class Address
{
    /** A path or URL as messages show it: without a password, or the query that signs a web address. */
    public static function shown(string $uri): string
    {
        return (string) preg_replace(
            ['~(://)[^/?#@\s]*:[^/?#\s]*@~', '~(\bhttps?://[^?]*\?).+~is'],
            ['$1***@', '$1***'],
            $uri,
        );
    }
}
