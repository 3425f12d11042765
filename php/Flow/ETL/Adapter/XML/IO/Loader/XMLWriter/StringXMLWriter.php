<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Loader\XMLWriter;

use Flow\ETL\Adapter\XML\IO\Loader\XMLNode;
use Flow\ETL\Adapter\XML\IO\Loader\XMLWriter;

/** The default writer, and the one that has a native twin. */
final class StringXMLWriter implements XMLWriter
{
    /** Parsers change line breaks that stand as they are, and in attributes also tabs. */
    private const IN_TEXT = ['&' => '&amp;', '<' => '&lt;', '>' => '&gt;', "\n" => '&#10;', "\r" => '&#13;'];

    /** @var array<string, string> */
    private const IN_ATTRIBUTE = [...self::IN_TEXT, '"' => '&quot;', "\t" => '&#9;'];

    public function write(XMLNode $node): string
    {
        $text = "<{$node->name}";

        foreach ($node->attributes as $name => $value) {
            $text .= " {$name}=\"" . \strtr($value, self::IN_ATTRIBUTE) . '"';
        }

        $text .= '>' . match (true) {
            $node->value === null, $node->isMarkup => $node->value ?? '',
            // An empty element is null.
            $node->value === '' => '<![CDATA[]]>',
            default => \strtr($node->value, self::IN_TEXT),
        };

        foreach ($node->children as $child) {
            $text .= $this->write($child);
        }

        return "{$text}</{$node->name}>";
    }
}
