<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Loader\XMLWriter;

use Flow\ETL\Adapter\XML\IO\Loader\XMLNode;
use Flow\ETL\Adapter\XML\IO\Loader\XMLWriter;
use Flow\Types\Value\Markup;

/** Writes each row as PHP's DOM spells it, with `<name/>` for an empty element. */
final class DOMDocumentWriter implements XMLWriter
{
    public function write(XMLNode $node): string
    {
        $text = Markup::text(Markup::xml((new StringXMLWriter())->write($node)));

        // from_xml() takes a line break at the edge of a text for indentation.
        return str_contains($text, "\n") && !self::holdsMarkup($node) ? str_replace("\n", '&#10;', $text) : $text;
    }

    private static function holdsMarkup(XMLNode $node): bool
    {
        return $node->isMarkup || array_filter($node->children, self::holdsMarkup(...)) !== [];
    }
}
