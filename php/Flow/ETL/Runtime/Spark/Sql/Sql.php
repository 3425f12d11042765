<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Closure;

/**
 * Pieces of SQL that many functions need.
 *
 * @internal
 */
final class Sql
{
    /** A longer text is bound to a variable. That is slower to run, but cannot double with each level of nesting. */
    private const LONGEST_REPEATED = 160;

    /** @param Closure(string): string $body may repeat its operand */
    public static function let(string $value, Closure $body): string
    {
        if (strlen($value) <= self::LONGEST_REPEATED) {
            return $body($value);
        }

        // Named by its value, so it can only hide a variable that equals it.
        $name = 'v' . hash('xxh64', $value);

        return "transform(array({$value}), {$name} -> {$body($name)})[0]";
    }

    /** @param Closure(string, string): string $body may repeat its operands */
    public static function letBoth(string $first, string $second, Closure $body): string
    {
        return self::let($first, static fn(string $a): string => self::let($second, static fn(string $b): string => $body(
            $a,
            $b,
        )));
    }

    /** Ends the query with an EvaluationException. */
    public static function fail(string $message, Arguments $arguments, ?string $value = null): string
    {
        $text = LiteralSql::text($message, $arguments);

        return $value === null
            ? "raise_error({$text})"
            : "raise_error(concat({$text}, ' The value is \"', left(CAST({$value} AS STRING), 80), '\".'))";
    }

    /** A character for each byte, which makes Spark's functions treat any text as PHP's do. */
    public static function bytes(string $text): string
    {
        return "decode(CAST({$text} AS BINARY), 'ISO-8859-1')";
    }

    /** The reverse of `bytes()`. */
    public static function text(string $bytes): string
    {
        return "CAST(encode({$bytes}, 'ISO-8859-1') AS STRING)";
    }

    /** A constant to go with `bytes()`. */
    public static function constantBytes(string $text, Arguments $arguments): string
    {
        return LiteralSql::text((string) mb_convert_encoding($text, 'UTF-8', 'ISO-8859-1'), $arguments);
    }

    /** A pattern that matches just these bytes. */
    public static function escaped(string $bytes): string
    {
        return (string) preg_replace('/../', '\\\\x$0', bin2hex($bytes));
    }

    public static function isFinite(string $float): string
    {
        return "abs({$float}) < double('Infinity')";
    }
}
