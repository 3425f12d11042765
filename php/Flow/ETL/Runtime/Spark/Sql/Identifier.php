<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

/** @internal */
final class Identifier
{
    /** @throws Unsendable */
    public static function quote(string $name): string
    {
        return match (true) {
            !mb_check_encoding($name, 'UTF-8') => throw new Unsendable('a name is not valid UTF-8'),
            // Spark puts its variables in before it parses, also between quotes.
            str_contains($name, '${') => throw new Unsendable('Spark would read the "${" in a name as a variable'),
            default => '`' . str_replace('`', '``', $name) . '`',
        };
    }
}
