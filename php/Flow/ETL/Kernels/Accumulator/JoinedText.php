<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

use Flow\ETL\Values\SortOrder;

/** @internal */
final class JoinedText implements Growing, NeverNull
{
    /** @var array<int, list<string>> */
    private array $texts = [];

    public function __construct(
        private readonly string $separator,
        private readonly ?SortOrder $sort,
    ) {}

    public function add(array $groups, array $values): void
    {
        /** @var ?string $text */
        foreach ($values as $row => $text) {
            if ($text !== null) {
                $this->texts[$groups[$row]][] = $text;
            }
        }
    }

    /** @return array<int, string> */
    public function results(): array
    {
        return array_map($this->join(...), $this->texts);
    }

    public function blank(): string
    {
        return '';
    }

    /** @param list<string> $texts */
    private function join(array $texts): string
    {
        if ($this->sort !== null) {
            sort($texts, SORT_STRING);
        }

        return implode($this->separator, $this->sort === SortOrder::DESC ? array_reverse($texts) : $texts);
    }
}
