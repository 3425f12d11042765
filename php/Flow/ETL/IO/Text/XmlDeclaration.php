<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

/** @internal What the first bytes of an XML document without a byte order mark say of its encoding. */
final class XmlDeclaration
{
    public const BYTES = 256;

    /** Null for UTF-8. */
    public static function encoding(string $start): ?string
    {
        $found = [];
        preg_match('/^\s*+<\?xml\s[^>]*?encoding\s*+=\s*+["\']([\w.:-]++)/', $start, $found);

        return match (true) {
            preg_match('/^<\0[^\0]\0/', $start) === 1 => 'UTF-16LE',
            preg_match('/^\0<\0[^\0]/', $start) === 1 => 'UTF-16BE',
            // A text that can be read this far is not UTF-16, though .NET often says so.
            preg_match('/^(?:utf-?(?:8|16)|(?:us-)?ascii|unicode)$/Di', $found[1] ?? 'utf8') === 1 => null,
            default => strcasecmp($found[1], 'Shift_JIS') === 0 ? 'SJIS' : $found[1],
        };
    }
}
