<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use DOMElement;
use Flow\Types\Value\Markup;

final class XMLElementType extends MarkupType
{
    public function isValid(mixed $value): bool
    {
        return $value instanceof DOMElement;
    }

    public function toString(): string
    {
        return 'xml_element';
    }

    protected function parse(string $text): object
    {
        return Markup::root(Markup::xml($text));
    }
}
