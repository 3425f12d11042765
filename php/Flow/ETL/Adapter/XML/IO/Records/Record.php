<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Records;

/** @internal An element that makes a row. */
final readonly class Record
{
    /** @param list<Element> $ancestors from the root down */
    public function __construct(
        public Element $element,
        public int $offset,
        public string $text,
        public array $ancestors,
        public Entities $entities,
    ) {}
}
