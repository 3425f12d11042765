<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

/**
 * Finds the header under titles and other lines. Skipping a line that is data would lose it, so it takes two signs:
 * the first line is no header, and a later one is. With one sign only, the later line is a rival.
 *
 * @internal
 */
final readonly class HeaderSearch
{
    /** @param bool $isSure false if the first line could be the header as well */
    private function __construct(
        public int $index,
        public bool $isSure,
    ) {}

    /**
     * @param list<Line> $lines
     * @param int $depth how many lines under each are looked at
     */
    public static function in(array $lines, int $depth): self
    {
        $rival = null;

        foreach (array_slice($lines, 1, preserve_keys: true) as $index => $line) {
            $rows = array_slice($lines, $index + 1, $depth);
            $isCandidate = $line->isSetApart || count($line->filled) > count($lines[0]->filled);

            if (!$isCandidate || $line->filled === $lines[0]->filled || !HeaderSigns::couldHead($line, $rows)) {
                continue;
            }

            $signs = HeaderSigns::count(array_slice($lines, 0, $index), $line, $rows);

            if ($signs === 2) {
                return new self($index, true);
            }

            $rival ??= $signs === 1 ? new self($index, false) : null;
        }

        return $rival ?? new self(0, true);
    }
}
