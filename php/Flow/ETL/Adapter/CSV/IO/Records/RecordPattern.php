<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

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

    /** A record that starts with this much of the header is left to the parser. */
    private const HEADER_BYTES = 200;

    /**
     * @param non-empty-string $pattern
     * @param list<int> $positions
     */
    private function __construct(
        private string $pattern,
        private array $positions,
        private CSVFile $file,
    ) {}

    /** @param list<int> $positions the wanted cells, ascending */
    public static function compile(CSVFile $file, array $positions): ?self
    {
        $dialect = $file->dialect;
        $width = count($file->header);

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

        // An empty quoted cell is captured as a lone quote, which no other cell can be.
        $empty = $file->quotedEmpty === QuotedEmpty::Null ? '' : "({$quote})(?!{$quote})|";
        $bareCell = $dialect->isPadded ? " *+((?: *+[^ {$separator}{$quote}\\r\\n]++)*+) *+" : "({$bare})";

        foreach ($positions as $position) {
            $fields[$position] = "(?>(?|{$padding}{$quote}(?|{$empty}({$quoted}){$quote}){$padding}|{$bareCell}))";
        }

        $blank = $dialect->isPadded ? "[ {$separator}]" : $separator;
        $noRow = $file->blankIsNull ? '' : "(?!{$blank}*+[\\r\\n])";

        if ($width === 1) {
            $noRow .= '(?![ \t]++[\r\n])';
        }

        if ($file->headerLine !== null) {
            $noRow .= '(?!\xEF\xBB\xBF|' . self::literal(substr($file->headerLine, 0, self::HEADER_BYTES)) . ')';
        }

        // A CR at the very end may be the first half of a CRLF.
        $pattern = "/{$noRow}" . implode($separator, $fields) . '(?:\r?\n|\r(?!\z))/A';

        return new self($pattern, $positions, $file);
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
        $enclosure = $this->file->dialect->enclosure;
        $doubled = $enclosure . $enclosure;
        $hasDoubled = str_contains($run, $doubled);
        $columns = [];

        foreach ($this->positions as $index => $cellPosition) {
            $cells = $groups[$index + 1];

            foreach ($hasDoubled ? array_keys($cells, $enclosure, true) : [] as $row) {
                $cells[$row] = '';

                if ($this->file->quotedEmpty->isTextAt($cellPosition, $groups[0][$row], count($this->file->header))) {
                    $block->emptyTexts[$cellPosition][] = count($block->texts) + $row;
                }
            }

            if ($hasDoubled && str_contains(implode('', $cells), $doubled)) {
                /** @var list<string> $cells */
                $cells = str_replace($doubled, $enclosure, $cells);
            }

            $columns[$cellPosition] = $cells;
        }

        $block->addRun($fileOffset, $groups[0], $columns);

        return strlen($run);
    }

    private static function literal(string $bytes): string
    {
        return '\x' . implode('\x', str_split(bin2hex($bytes), 2));
    }
}
