<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\Adapter\CSV\IO\Records\GrammarFault;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Records\RecordParser;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\IO\Table\Line;
use Flow\ETL\IO\Table\NoteLook;
use Flow\ETL\IO\Table\Notes;
use Flow\ETL\IO\Table\Totals;
use Generator;
use LimitIterator;

/** @internal Finds where a table ends: above the notes under it, or the lines that the user skips. */
final readonly class Footer
{
    private const BYTES = 8 << 10;
    private const SKIPPED_LINE_BYTES = 4 << 10;

    public function __construct(
        private Dialect $dialect,
        private int $width,
        private ReadOptions $options,
        private bool $isFenced,
    ) {}

    /** How much of a file's end it needs to see. */
    public function reach(): int
    {
        return self::BYTES + (min($this->options->skipFooter ?? 0, 1 << 20) * self::SKIPPED_LINE_BYTES);
    }

    public function trimBlanks(string $text): string
    {
        return rtrim($text, " \t\r\n{$this->dialect->separator}");
    }

    /**
     * @param string $tail up to the end of the last line that is not blank
     * @param bool $isWhole whether it starts with the first row
     * @return null|int|Refusal where in it the last row ends, before its line break; null if nothing needs cutting
     */
    public function tableEnd(string $tail, bool $isWhole): int|Refusal|null
    {
        $skipped = $this->options->skipFooter;
        $end = match (true) {
            $skipped !== null => $this->aboveLines($tail, $isWhole, $skipped),
            $this->options->header => $this->aboveNotes($tail, $isWhole),
            default => strlen($tail),
        };

        if ($end instanceof Refusal) {
            return $end;
        }

        $totals =
            $skipped === null && $this->options->header && $this->width > 1
                ? Totals::find($this->records(substr($tail, 0, $end), $isWhole), $isWhole)
                : null;

        if ($totals !== null) {
            return $this->refusal($tail, $totals, Fault::totals(...));
        }

        // In one column a blank line is a row, so those at the end must go.
        return $end === strlen($tail) && $this->width > 1 ? null : $end;
    }

    private function aboveLines(string $tail, bool $isWhole, int $count): int|Refusal
    {
        foreach ($this->lines($tail, $isWhole) as $start => $line) {
            if ($count-- === 0) {
                return $start + strlen($line);
            }
        }

        return match (true) {
            $isWhole => 0,
            $count === 0 && $this->options->skipFooter === 0 => strlen($tail),
            default => new Refusal(0, GrammarFault::longFooter()),
        };
    }

    private function aboveNotes(string $tail, bool $isWhole): int|Refusal
    {
        $records = $this->records($tail, $isWhole);
        $last = $records->current();

        if (
            $last === null
            || !NoteLook::fits($last, $this->width) && !$this->dialect->hasBlankLine(substr($tail, -1024))
        ) {
            return strlen($tail);
        }

        $lines = array_reverse(iterator_to_array(new LimitIterator($records, 0, Notes::MOST_LINES), false));
        $notes = Notes::in($lines, $this->width, $this->options->missingColumnsAsNull, $this->isFenced);

        return match (true) {
            $notes === null => strlen($tail),
            $notes->isSure => $this->aboveLines(substr($tail, 0, $notes->first->start), true, 0),
            default => $this->refusal($tail, $notes->first, Fault::footer(...)),
        };
    }

    /** @param callable(string, int): Fault $fault */
    private function refusal(string $tail, Line $line, callable $fault): Refusal
    {
        return new Refusal(
            $line->start,
            $fault($line->text(), iterator_count($this->lines(substr($tail, $line->start), true))),
        );
    }

    /**
     * From the last upwards. It ends at a line with an odd quote, since those above it may be inside a cell.
     *
     * @return Generator<int, Line, mixed, bool> and then whether it came to the top
     */
    private function records(string $tail, bool $isWhole): Generator
    {
        $parser = new RecordParser($this->dialect, $this->options->maxColumns);

        foreach ($this->lines($tail, $isWhole) as $start => $text) {
            $record = (substr_count($text, $this->dialect->enclosure) % 2) === 0
                ? $parser->parse($text, 0, true)
                : null;

            if ($record === null) {
                return false;
            }

            $above = substr($tail, max(0, $start - 1024), min($start, 1024));
            $gap = substr($above, strlen($this->trimBlanks($above)));
            $breaks =
                substr_count((string) preg_replace('/\r*\n|\r/', "\n", $gap), "\n") + (int) (strlen($gap) === $start);

            yield new Line($record, $start, $breaks > 1, $this->options->nullValues);
        }

        return true;
    }

    /** @return Generator<int, string> those that are whole and not blank, from the last upwards, by offset */
    private function lines(string $tail, bool $isWhole): Generator
    {
        $backwards = strrev($tail);

        for ($end = strlen($tail); $end > 0; $end = $start - 1) {
            $start = $end - strcspn($backwards, "\r\n", strlen($tail) - $end);
            $line = substr($tail, $start, $end - $start);

            if (($start > 0 || $isWhole) && $this->trimBlanks($line) !== '') {
                yield $start => $line;
            }
        }
    }
}
