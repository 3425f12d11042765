<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

/** @internal */
final class Subquery
{
    /** The query as the table `q`. The line break ends a comment on its last line. */
    public static function of(string $query): string
    {
        return '(' . rtrim($query, "; \t\r\n") . "\n) q";
    }

    /** Whether it is a query, and not a call or a pragma. */
    public static function takes(string $sql): bool
    {
        return preg_match('~^(?:[\s(]|--.*\n|/\*(?s:.*?)\*/)*+(?:SELECT|WITH|VALUES)\b~i', $sql) === 1;
    }

    /** What follows FROM to give one row, with a null in each of the query's columns, as the table `q`. */
    public static function nullRow(string $query): string
    {
        return '(SELECT 1) one LEFT JOIN (SELECT * FROM ' . self::of($query) . ' LIMIT 0) q ON 1 = 1';
    }
}
