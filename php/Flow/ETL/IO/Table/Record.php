<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

/** @internal One record, split into cells. */
final readonly class Record
{
    /**
     * @param list<string> $cells empty for a blank record
     * @param int $end the position after its line break
     * @param null|int $malformedCell the first cell with text after its closing quote
     * @param array<int, true> $quoted by position
     */
    public function __construct(
        public array $cells,
        public int $end,
        public ?int $malformedCell = null,
        public array $quoted = [],
    ) {}

    /** Whether it is well-formed and has this many cells, surplus empty ones aside. */
    public function fits(int $width): bool
    {
        return (
            $this->malformedCell === null
            && count($this->cells) >= $width
            && implode('', array_slice($this->cells, $width)) === ''
        );
    }
}
