<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Dom\HTMLDocument;
use Flow\Types\Value\Markup;

final class HTMLType extends MarkupType
{
    public function isValid(mixed $value): bool
    {
        return $value instanceof HTMLDocument;
    }

    public function toString(): string
    {
        return 'html';
    }

    protected function parse(string $text): object
    {
        return Markup::html($text);
    }
}
