<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Loader;

/** An element for an XMLWriter to write. Names and texts have been checked, and are not escaped. */
final readonly class XMLNode
{
    /**
     * @param ?string $value the text before the children; null for none
     * @param array<string, string> $attributes
     * @param list<self> $children
     * @param bool $isMarkup whether the value is XML, to be written as it is
     */
    public function __construct(
        public string $name,
        public ?string $value = null,
        public array $attributes = [],
        public array $children = [],
        public bool $isMarkup = false,
    ) {}
}
