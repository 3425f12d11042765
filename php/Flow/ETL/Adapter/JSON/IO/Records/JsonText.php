<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Records;

use Closure;

/** @internal Works on valid JSON as text, so that every number keeps its digits. */
final class JsonText
{
    public const SPACE = " \t\r\n";

    /** Text on one line stays as it is. Other text loses its white space. */
    public static function onOneLine(string $text): string
    {
        return strpbrk($text, "\r\n") === false ? trim($text, self::SPACE) : self::rewrite($text, self::unspaced(...));
    }

    /** The layout of JSON_PRETTY_PRINT. */
    public static function indented(string $text): string
    {
        $depth = 0;
        $layOut = static function (array $match) use (&$depth): string {
            $token = (string) $match[0];
            $depth += ['{' => 1, '[' => 1, '}' => -1, ']' => -1][$token] ?? 0;
            $break = "\n" . str_repeat('    ', max($depth, 0));

            return match ($token) {
                '{', '[', ',' => $token . $break,
                '}', ']' => $break . $token,
                ':' => ': ',
                default => $token,
            };
        };

        return self::rewrite(
            $text,
            static fn(string $part): string => (string) preg_replace_callback(
                '/\{\}|\[\]|[][{},:]/',
                $layOut,
                self::unspaced($part),
            ),
        );
    }

    /** The text with its strings emptied. It need not be valid. */
    public static function outsideStrings(string $text): string
    {
        return self::rewrite($text, static fn(string $part): string => $part, keepStrings: false);
    }

    private static function unspaced(string $part): string
    {
        return str_replace([' ', "\t", "\r", "\n"], '', $part);
    }

    /** @param Closure(string): string $change given each piece between strings, in order */
    private static function rewrite(string $text, Closure $change, bool $keepStrings = true): string
    {
        // With its escapes masked, every quote left in the text opens or closes a string.
        $masked = strtr($text, ['\\\\' => '__', '\\"' => '__']);
        $result = '';
        $start = 0;

        while (
            ($open = strpos($masked, '"', $start)) !== false
            && ($close = strpos($masked, '"', $open + 1)) !== false
        ) {
            $result .= $change(substr($text, $start, $open - $start));
            $result .= $keepStrings ? substr($text, $open, $close + 1 - $open) : '""';
            $start = $close + 1;
        }

        return $result . $change(substr($text, $start));
    }
}
