<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** @internal */
final class TableName
{
    private const PART = '"(?:[^"\0]|"")+"(?=\.|$)|[^.\0]+';

    /**
     * A dot separates the schema from the table, unless it stands in a part that is in double quotes.
     *
     * @param Closure(string): string $quote
     */
    public static function quote(string $name, Closure $quote): string
    {
        if (preg_match('/^(?:' . self::PART . ')(?:\.(?:' . self::PART . '))*$/D', $name) !== 1) {
            throw new InvalidArgumentException("\"{$name}\" is not a table name. Write it as table or schema.table.");
        }

        return (string) preg_replace_callback(
            '/' . self::PART . '/D',
            static fn(array $match): string => $quote(self::unquoted($match[0])),
            $name,
        );
    }

    private static function unquoted(string $part): string
    {
        return preg_match('/^"(?:[^"]|"")+"$/D', $part) === 1 ? str_replace('""', '"', substr($part, 1, -1)) : $part;
    }
}
