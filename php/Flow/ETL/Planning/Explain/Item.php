<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Explain;

/**
 * A node of a printed plan. Two items may share an input.
 *
 * @internal
 */
final class Item
{
    /**
     * @param list<string> $lines
     * @param list<Item> $inputs
     */
    public function __construct(
        public readonly string $title,
        public readonly array $lines,
        public readonly array $inputs = [],
    ) {}
}
