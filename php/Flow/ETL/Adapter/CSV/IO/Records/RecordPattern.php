<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

use Flow\ETL\Adapter\CSV\IO\Dialect;

/**
 * The fast path: one regular expression for a whole well-formed record, with a group per wanted cell,
 * so that a single call turns a run of records into columns. It stops at the first record that is in
 * any way odd, which RecordParser then reads.
 *
 * @internal
 */
final readonly class RecordPattern
{
    /** The pattern grows with every column, and PCRE refuses to compile one beyond 64 KiB. */
    private const MAX_COLUMNS = 150;

    /**
     * @param non-empty-string $pattern
     * @param list<int> $positions
     */
    private function __construct(
        private string $pattern,
        private array $positions,
        private string $enclosure,
    ) {}

    /** @param list<int> $positions the wanted cells, ascending */
    public static function compile(Dialect $dialect, int $width, array $positions): ?self
    {
        if ($width > self::MAX_COLUMNS) {
            return null;
        }

        $separator = self::literal($dialect->separator);
        $quote = self::literal($dialect->enclosure);
        $escape = $dialect->escape === null ? '' : self::literal($dialect->escape);
        $padding = $dialect->allowsPadding() ? ' *+' : '';
        $bare = "[^{$separator}{$quote}\\r\\n]*+";
        $quoted = "[^{$quote}{$escape}]*+(?:{$quote}{$quote}[^{$quote}{$escape}]*+)*+";

        $fields = array_fill(0, max($width, 1), "(?>{$padding}{$quote}{$quoted}{$quote}{$padding}|{$bare})");

        foreach ($positions as $position) {
            $fields[$position] = "(?>(?|{$padding}{$quote}({$quoted}){$quote}{$padding}|({$bare})))";
        }

        // A CR at the very end may be the first half of a CRLF.
        $pattern = "/(?!{$separator}*+[\\r\\n])" . implode($separator, $fields) . '(?:\r?\n|\r(?!\z))/A';

        return new self($pattern, $positions, $dialect->enclosure);
    }

    /**
     * Adds the run of easy records at this position to the block.
     *
     * @return null|int the bytes taken, or null when PCRE gave up on one of its limits
     */
    public function read(string $text, int $position, int $fileOffset, Block $block): ?int
    {
        $groups = [];
        $count = preg_match_all($this->pattern, $text, $groups, PREG_PATTERN_ORDER, $position);

        if ($count === false) {
            return null;
        }

        if ($count === 0) {
            return 0;
        }

        /** @var list<list<string>> $groups */
        $run = implode('', $groups[0]);
        $doubled = $this->enclosure . $this->enclosure;
        $hasDoubled = str_contains($run, $doubled);
        $columns = [];

        foreach ($this->positions as $index => $cellPosition) {
            $cells = $groups[$index + 1];

            if ($hasDoubled && str_contains(implode('', $cells), $doubled)) {
                /** @var list<string> $cells */
                $cells = str_replace($doubled, $this->enclosure, $cells);
            }

            $columns[$cellPosition] = $cells;
        }

        $block->addRun($fileOffset, $groups[0], $columns);

        return strlen($run);
    }

    private static function literal(string $byte): string
    {
        return '\x' . bin2hex($byte);
    }
}
