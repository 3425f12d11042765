<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** @internal */
final class TableName
{
    private const PART = '"(?:[^"\0]|"")+"(?=\.|$)|[^.\0]+';

    /** @param Closure(string): string $quote */
    public static function quote(string $name, Closure $quote): string
    {
        return implode('.', array_map($quote, self::parts($name)));
    }

    /**
     * A dot separates the schema from the table, unless it stands in a part that is in double quotes.
     *
     * @return list<string>
     */
    public static function parts(string $name): array
    {
        if (preg_match('/^(?:' . self::PART . ')(?:\.(?:' . self::PART . '))*$/D', $name) !== 1) {
            throw new InvalidArgumentException("\"{$name}\" is not a table name. Write it as table or schema.table.");
        }

        $parts = [];
        preg_match_all('/' . self::PART . '/D', $name, $parts);

        return array_values(array_map(self::unquoted(...), $parts[0]));
    }

    private static function unquoted(string $part): string
    {
        return preg_match('/^"(?:[^"]|"")+"$/D', $part) === 1 ? str_replace('""', '"', substr($part, 1, -1)) : $part;
    }
}
