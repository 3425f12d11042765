<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

/** @internal */
final class PostgresName
{
    /** Before PHP 8.4, PDO takes a backslash in a name for an escape. After `U&`, so does the server. */
    public static function quote(string $name): string
    {
        return (str_contains($name, '\\') ? 'U&' : '') . '"' . strtr($name, ['"' => '""', '\\' => '\\\\']) . '"';
    }
}
