<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use DOMDocument;
use Flow\Types\Value\Markup;

final class XMLType extends MarkupType
{
    public function isValid(mixed $value): bool
    {
        return $value instanceof DOMDocument;
    }

    public function toString(): string
    {
        return 'xml';
    }

    protected function parse(string $text): object
    {
        return Markup::xml($text);
    }
}
