<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Records;

/** @internal The pieces of XML's grammar, as patterns. `src/formats/xml/tree.rs` has the same. */
final class Syntax
{
    public const BLANKS = " \t\r\n";

    public const SPACE = '[ \t\r\n]';

    public const NAME = '[A-Za-z_:\x80-\xFF][A-Za-z0-9_:.\x80-\xFF-]*+';

    public const VALUE = self::SPACE . '*+=' . self::SPACE . '*+(?:"[^"<]*+"|\'[^\'<]*+\')';

    public const CDATA = '<!\[CDATA\[(?:[^\]]++|\](?!\]>))*+\]\]>';

    /** A comment or an instruction. */
    public const REMARK = '<!--(?:[^-]++|-(?!->))*+-->|<\?(?:[^?]++|\?(?!>))*+\?>';

    public const QUOTED = '"[^"]*+"|\'[^\']*+\'';

    public static function isBlank(string $text): bool
    {
        return \strspn($text, self::BLANKS) === \strlen($text);
    }
}
