<?php

declare(strict_types=1);

namespace Flow\CLI\Console;

/** @internal Spells out control characters and stray bytes, which could drive a terminal. */
final class Visible
{
    /** One well-formed character that is neither ASCII nor a control. */
    private const PRINTABLE =
        '\xC2[\xA0-\xBF]|[\xC3-\xDF][\x80-\xBF]|(?:\xE0[\xA0-\xBF]|[\xE1-\xEF][\x80-\xBF]'
            . '|(?:\xF0[\x90-\xBF]|[\xF1-\xF4][\x80-\xBF])[\x80-\xBF])[\x80-\xBF]';

    public static function line(string $text): string
    {
        return addcslashes(self::text($text), "\t\r\n");
    }

    /** Tabs and the ends of lines stay. */
    public static function text(string $text): string
    {
        return (string) preg_replace_callback(
            '/(?:\r\n|' . self::PRINTABLE . ')(*SKIP)(*FAIL)|\xC2[\x80-\x9F]|[^\t\n\x20-\x7E]/',
            static fn(array $found): string => match (true) {
                strlen($found[0]) === 2 => sprintf('\u{%X}', ord($found[0][1])),
                ord($found[0]) > 0x7F => sprintf('\x%X', ord($found[0])),
                default => addcslashes($found[0], "\0..\37\177"),
            },
            $text,
        );
    }
}
