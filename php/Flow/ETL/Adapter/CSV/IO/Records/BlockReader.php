<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\IO\Table\Record;
use Generator;

/** @internal Splits a byte range of a file into blocks of records, and counts the cells of each record. */
final readonly class BlockReader
{
    /** Small enough that a block's cells stay in the processor's cache while they are converted. */
    private const BLOCK_BYTES = 64 << 10;

    /** Each column of a block has its cost, so a wide table gets blocks of some dozen rows. */
    private const COLUMN_BYTES = 128;
    private const WIDE_BLOCK_BYTES = 512 << 10;

    /** How many copies of a record are made on its way to values. */
    private const COPIES = 4;

    private RecordParser $parser;
    private ?RecordPattern $pattern;

    /** @param list<int> $positions the wanted cells, ascending */
    public function __construct(
        private CSVFile $file,
        private array $positions,
        private ReadOptions $options,
    ) {
        $this->parser = new RecordParser($file->dialect, $options->maxColumns);
        $this->pattern = RecordPattern::compile($file, $positions);
    }

    /**
     * @param bool $releases whether no later pass needs these bytes
     * @return Generator<int, Block, mixed, int> and then the offset at which it stopped
     */
    public function read(int $start, int $end, bool $releases = false): Generator
    {
        $input = $this->file->input;
        $wideBytes = min(self::COLUMN_BYTES * count($this->positions), self::WIDE_BLOCK_BYTES);
        $blockBytes = min(max(self::BLOCK_BYTES, $wideBytes), $this->options->readBytes);
        $text = '';

        while ($start < $end) {
            if ($releases) {
                $input->release($start);
            }

            // An unfinished record is read again with as much more. Appending to it could take twice the memory.
            $next = $start + strlen($text);
            $limit = self::recordLimit($this->options, strlen($text));
            $more = max($blockBytes, min(strlen($text), $limit - strlen($text) + 1));
            unset($text);
            $text = $input->read(max(min($end, $next + $more) - $start, 1), $start);
            $reached = $start + strlen($text);
            $final = $reached >= $end || $reached === $next;

            $block = new Block($this->positions);
            $taken = $this->split($text, $start, $final, $block);
            $text = substr($text, $taken);
            $start += $taken;

            $fault = match (true) {
                strlen($text) > $limit => GrammarFault::tooLong($limit, $this->options->maxRecordBytes),
                $final && $text !== '' => GrammarFault::unclosedQuote(),
                default => null,
            };

            if ($fault !== null) {
                $excerpt = substr($text, 0, self::BLOCK_BYTES);
                $block->badRecords[] = new BadRecord(count($block->texts), $start, $excerpt, $fault, isFatal: true);
            }

            yield $block;

            if ($final || $fault !== null) {
                break;
            }
        }

        if ($releases) {
            $input->release($start);
        }

        return $start;
    }

    /** How long a record may get of which this much has been read: the option, or less if memory is short. */
    public static function recordLimit(ReadOptions $options, int $held): int
    {
        return $held <= self::BLOCK_BYTES || Headroom::allows(2 * self::COPIES * $held)
            ? $options->maxRecordBytes
            : min($options->maxRecordBytes, max(intdiv(Headroom::left() + $held, self::COPIES), 0));
    }

    /** @param array<int, string> $records whole ones by their offsets, ascending */
    public function of(array $records): Block
    {
        $block = new Block($this->positions);
        $run = '';

        foreach ($records as $offset => $record) {
            $run .= $record;
            $end = $offset + strlen($record);

            if (!isset($records[$end])) {
                $this->split($run, $end - strlen($run), true, $block);
                $run = '';
            }
        }

        return $block;
    }

    /** @return int the bytes taken: all before a record that is unfinished or too long */
    private function split(string $text, int $fileOffset, bool $final, Block $block): int
    {
        $size = strlen($text);
        $pattern = $size > $this->options->maxRecordBytes ? null : $this->pattern;
        $position = 0;

        while ($position < $size) {
            $taken = $pattern?->read($text, $position, $fileOffset + $position, $block);
            $pattern = $taken === null ? null : $pattern;
            $position += $taken ?? 0;
            $record = $position < $size ? $this->parser->parse($text, $position, $final) : null;

            if ($record === null || ($record->end - $position) > $this->options->maxRecordBytes) {
                break;
            }

            $this->add($record, substr($text, $position, $record->end - $position), $fileOffset + $position, $block);
            $position = $record->end;
        }

        return $position;
    }

    private function add(Record $record, string $text, int $offset, Block $block): void
    {
        $found = count($record->cells);
        $width = count($this->file->header);

        if ($found === 0 || ($found < $width || $found === 1) && trim($text, " \t\r\n") === '') {
            if ($found === 0 && $this->file->blankIsNull) {
                $block->addRow($offset, $text, []);
            }

            return;
        }

        if ($this->isHeader($text)) {
            return;
        }

        $malformed = $record->malformedCell;
        $fits = $found < $width
            ? $this->options->missingColumnsAsNull
            : implode('', array_slice($record->cells, $width)) === '';

        if ($malformed !== null || !$fits) {
            $fault = match (true) {
                $malformed !== null => GrammarFault::textAfterQuote(
                    $malformed,
                    $this->file->header[$malformed] ?? null,
                ),
                $found > $width && str_ends_with($this->file->headerLine ?? '', $this->file->dialect->separator)
                    => GrammarFault::unnamedColumn($width),
                default => GrammarFault::cellCount(
                    $found,
                    $width,
                    $this->file->dialect,
                    $found === $this->parser->maxCells,
                ),
            };
            $block->badRecords[] = new BadRecord(count($block->texts), $offset, $text, $fault);

            return;
        }

        if ($found < $width) {
            $block->shortRows[count($block->texts)] = $found;
        }

        foreach ($record->quoted === [] ? [] : array_keys($record->cells, '', true) as $position) {
            if (
                isset($record->quoted[$position], $block->columns[$position])
                && $this->file->quotedEmpty->isTextAt($position, $text, min($found, $width))
            ) {
                $block->emptyTexts[$position][] = count($block->texts);
            }
        }

        $block->addRow($offset, $text, $record->cells);
    }

    /** Files that were joined end to end bring their headers along, and their byte order marks. */
    private function isHeader(string $text): bool
    {
        $header = $this->file->headerLine;

        return (
            $header !== null
            && strlen($text) < (strlen($header) + 8)
            && in_array(rtrim($text, "\r\n"), [$header, "\u{FEFF}{$header}"], true)
        );
    }
}
