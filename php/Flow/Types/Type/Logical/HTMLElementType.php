<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Dom\Element;
use Dom\HTMLDocument;
use Flow\Types\Value\Markup;

final class HTMLElementType extends MarkupType
{
    public function isValid(mixed $value): bool
    {
        return $value instanceof Element && $value->ownerDocument instanceof HTMLDocument;
    }

    public function toString(): string
    {
        return 'html_element';
    }

    protected function parse(string $text): object
    {
        return Markup::htmlElement($text);
    }
}
