<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Cells\Evidence;
use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Records\RecordParser;
use Flow\ETL\IO\Table\HeaderSearch;
use Flow\ETL\IO\Table\Line;

/** @internal The first records of a file's table, as one dialect reads them. */
final readonly class Preview
{
    public const RECORDS = 12;

    /** How far the header is looked for, comments aside. */
    private const MOST_LINES = 64;

    /**
     * @param list<Line> $lines without blank ones and those above the table
     * @param int $start where the first of them starts
     * @param null|Line $rival a line above them that may be the header too
     */
    private function __construct(
        public Dialect $dialect,
        public array $lines,
        public int $start,
        public bool $hasTitles = false,
        public ?Line $rival = null,
    ) {}

    /** Takes the table to start at once. */
    public static function plain(Head $head, Dialect $dialect, ReadOptions $options, int $limit = self::RECORDS): self
    {
        $parser = new RecordParser($dialect, $options->maxColumns);
        [$lines, $position, $blank] = [[], $head->start, null];

        while (count($lines) < $limit && $position < strlen($head->text)) {
            $record = $parser->parse($head->text, $position, $head->isWholeFile);

            if ($record === null) {
                break;
            }

            // Quoted blanks that are as wide as the lines around them are a row, and set nothing apart.
            $isSetApart =
                $blank !== null
                && (
                    $blank->quoted === []
                    || !$record->fits(count($blank->cells))
                    || !isset($lines[0])
                    || count($lines[0]->record->cells) !== count($blank->cells)
                );
            $line = new Line($record, $position, $isSetApart, $options->nullValues);
            $blank = $line->filled === [] ? $record : null;
            $position = $record->end;

            // Without a header, a first row of quoted blanks is data, and gives the width.
            if ($blank === null || $lines === [] && $record->quoted !== [] && !$options->header) {
                $lines[] = $line;
            }
        }

        return new self($dialect, $lines, $lines === [] ? $position : $lines[0]->start);
    }

    public static function of(Head $head, Dialect $dialect, ReadOptions $options): self
    {
        if ($options->skipRows !== null) {
            return self::plain($head, $dialect, $options);
        }

        $head = self::afterComments($head, $dialect, $options);
        $top = self::plain($head, $dialect, $options);

        if (!$options->header || $top->lines === []) {
            return $top;
        }

        $mayStartLater =
            $top->agreement() < 1.0
            || $top->lines[0]->extent() < max($top->width(), 2) && str_contains($head->text, $dialect->separator)
            || $dialect->hasBlankLine($head->text);
        $lines = $mayStartLater ? self::plain($head, $dialect, $options, self::MOST_LINES)->lines : $top->lines;
        $header = HeaderSearch::in($lines, self::RECORDS);

        return $header->index === 0
            ? $top
            : new self(
                $dialect,
                array_slice($lines, $header->index, self::RECORDS),
                $lines[$header->index]->start,
                true,
                $header->isSure ? null : $lines[0],
            );
    }

    /** @return non-negative-int */
    public function width(): int
    {
        return $this->lines === [] ? 0 : count($this->lines[0]->record->cells);
    }

    /** Whether it splits a quoted name, as the semicolon does in `id,"a;b"`. */
    public function cutsQuotes(): bool
    {
        $first = $this->lines[0]->record;

        return str_contains(implode('', array_diff_key($first->cells, $first->quoted)), '"');
    }

    /** Whether it reads `1,5;2,5` as three cells, which no header is there to contradict. */
    public function cutsDecimals(): bool
    {
        $first = implode("\n", $this->lines[0]->record->cells);

        return (
            $this->dialect->separator === ','
            && strpbrk($first, ";\t|") !== false
            && preg_match('/(?<!\d)\n|\n(?!\d)/', $first) === 0
        );
    }

    /**
     * Whether it has one name over lines that are each a number, and cuts these at their decimal commas.
     *
     * @param list<string> $nullValues
     */
    public function isColumnOfDecimalCommas(array $nullValues): bool
    {
        if ($this->width() !== 1 || $this->dialect->separator !== ',') {
            return false;
        }

        $rows = array_slice($this->lines, 1);
        $cut = count(array_filter($rows, static fn(Line $row): bool => !$row->record->fits(1)));
        $lines = array_map(static fn(Line $row): string => implode(',', $row->record->cells), $rows);

        // A single such line among others may as well be a record with a cell too many.
        return (
            $cut >= min(count($rows), 2)
            && (new Evidence($nullValues))->add($lines)->regionalNumber()?->decimalSeparator === ','
        );
    }

    /** How many records are well-formed and as wide as the first. */
    public function agreeing(): int
    {
        return $this->lines === [] ? 0 : count($this->lines) - count($this->lines[0]->misfits($this->lines));
    }

    public function agreement(): float
    {
        return $this->agreeing() / (float) max(count($this->lines), 1);
    }

    /** A last comment that is as wide as the values right under it is their header, as in `# of items,price`. */
    private static function afterComments(Head $head, Dialect $dialect, ReadOptions $options): Head
    {
        [$last, $rest] = $head->comments();

        if ($last === null) {
            return $head;
        }

        $comment = self::plain($last, $dialect, $options, 1)->lines[0] ?? null;
        $next = self::plain($rest, $dialect, $options, 1)->lines[0] ?? null;

        if ($comment === null || $next === null) {
            return match (true) {
                $comment === null, !$head->isWholeFile => $rest,
                default => $options->header ? $last : $head,
            };
        }

        $isAsWide = $next->fitsUnder($comment) && $comment->extent() >= $next->extent();

        if (!$options->header) {
            return $isAsWide && ($comment->holdsValues() || !$next->holdsValues()) ? $head : $rest;
        }

        $isLoneName = $last->start === $head->start && preg_match('/^#\S*$/D', $comment->record->cells[0]) === 1;

        return $isAsWide && ($isLoneName || !$next->isSetApart && $next->holdsValues()) ? $last : $rest;
    }
}
