<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Cells\Formula;
use Flow\ETL\Adapter\CSV\IO\Records\BlockReader;
use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Records\GrammarFault;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Table\ColumnNames;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\IO\Table\HeaderCheck;
use Flow\ETL\IO\Text\Input;

/** @internal Finds a file's dialect, its column names and where its rows start and end. */
final readonly class FileDescriber
{
    /** Reading on until a few records are in view helps detection, but is not worth more than this. */
    private const PREVIEW_BYTES = 1 << 20;
    private const PREVIEW_RECORDS = 6;

    /** How far a column with no name is searched for a value. */
    private const UNNAMED_BYTES = 64 << 10;

    private function __construct(
        private string $path,
        private Input $input,
        private ReadOptions $options,
    ) {}

    /**
     * @param null|list<string> $declared names that the caller checks, which tells a wrong header better than its looks
     * @param bool $isThorough whether all rows are worth reading to find out the columns
     */
    public static function describe(
        string $path,
        Input $input,
        ReadOptions $options,
        ?array $declared,
        bool $isThorough = false,
    ): CSVFile {
        $describer = new self($path, $input, $options);
        [$head, $preview] = $describer->preview();
        $describer->checkGrammar($head, $preview);

        if ($preview->lines === []) {
            return new CSVFile($path, $preview->dialect, [], $preview->start, strlen($head->text), $input);
        }

        if (!$options->header) {
            return $describer->table($head, $preview, array_fill(0, $preview->width(), ''));
        }

        $describer->checkHeader($head, $preview, $declared);

        return $describer->table($head, $preview, $describer->usedNames($preview, $declared ?? [], $isThorough));
    }

    /** @return array{Head, Preview} */
    private function preview(): array
    {
        $options = $this->options;
        $bytes = Head::BYTES;

        do {
            // Two copies of a very long first line would not fit PHP's usual memory limit.
            unset($head, $preview);
            $head = Head::of($this->input->read($bytes, 0), $bytes);
            $head = $options->removeBOM ? $head->afterByteOrderMark() : $head;
            $start = substr($head->text, $head->start, Head::BYTES);
            $foreignFormat =
                ForeignFormat::binary($start, $options->header)
                ?? ($options->skipRows === null ? ForeignFormat::text($start, $options->header) : null);

            if ($foreignFormat !== null) {
                throw new RuntimeException("Cannot read \"{$this->path}\" as CSV: it is {$foreignFormat}.");
            }

            $head = $head->afterSeparatorLine()->afterLines($options->skipRows ?? 0);
            $preview = DialectDetector::detect($head, $options);
            // An unfinished first record is followed up to its limit, with an allowance for the lines above it.
            $limit = $preview->lines === [] ? BlockReader::recordLimit($options, $bytes) : 0;
            $room = self::PREVIEW_BYTES - $bytes + min($limit, PHP_INT_MAX >> 1);
            $bytes += min($bytes * 3, $room);
        } while (!$head->isWholeFile && count($preview->lines) < self::PREVIEW_RECORDS && $room > 0);

        return [$head, $preview];
    }

    private function checkGrammar(Head $head, Preview $preview): void
    {
        $first = $preview->lines === [] ? null : $preview->lines[0]->record;
        $limit = $this->options->maxRecordBytes;

        $this->refuse($head, $preview->start, match (true) {
            $first === null && !$head->isWholeFile,
            (($first->end ?? strlen($head->text)) - $preview->start) > $limit,
                => GrammarFault::tooLong(strlen($head->text), $limit),
            $first === null => $preview->start < strlen($head->text) ? GrammarFault::unclosedQuote() : null,
            $preview->width() > $this->options->maxColumns => GrammarFault::tooWide($this->options->maxColumns),
            $first->malformedCell !== null && $this->options->header
                => GrammarFault::malformedHeader($first->malformedCell),
            default => null,
        });
    }

    /** @param null|list<string> $declared */
    private function checkHeader(Head $head, Preview $preview, ?array $declared): void
    {
        $header = $preview->lines[0];

        if ($preview->rival !== null) {
            $this->refuse($head, $preview->rival->start, Fault::twoHeaders($header->text()));
        }

        $check = new HeaderCheck($header, array_slice($preview->lines, 1));
        $refusal = $check->refusal($this->options->skipRows, $this->options->skipRowsAfterHeader, $declared);

        if ($refusal !== null) {
            $this->refuse($head, $refusal[0]->start, $refusal[1]);
        }
    }

    private function refuse(Head $head, int $offset, ?Fault $fault): void
    {
        if ($fault !== null) {
            throw $fault->at($this->path, $this->input, $offset, substr($head->text, $offset, Head::BYTES));
        }
    }

    /** @param list<string> $cells */
    private function table(Head $head, Preview $preview, array $cells): CSVFile
    {
        $first = $preview->lines[0];
        $dialect = Habits::isPadded($preview) ? $preview->dialect->padded() : $preview->dialect;
        $line = substr($head->text, $first->start, $first->record->end - $first->start);
        $start = $this->options->header
            ? $this->afterLines($head->at($first->record->end), $this->options->skipRowsAfterHeader ?? 0)
            : $first->start;
        $isFenced = str_contains(substr($head->text, 0, $first->start), '```');
        $footer = new Footer($dialect, count($cells), $this->options, $isFenced);
        $input = new TableInput($this->path, $this->input, $start, $footer);
        // CR CR LF is one line break that was converted twice.
        $blankIsNull =
            count($cells) === 1
            && substr($head->text, $first->record->end - 1, 3) !== "\r\r\n"
            && $input->read(1, $start) !== '';
        // In one column of text, the name may well come again as a value.
        $mayRepeat = count($cells) > 1 || $first->namesOver(array_slice($preview->lines, 1)) !== [];

        return new CSVFile(
            $this->path,
            $dialect,
            ColumnNames::of($this->options->verbatim ? $cells : array_map(Formula::restore(...), $cells)),
            $start,
            $input->size(),
            $input,
            $this->options->header && $mayRepeat ? rtrim($line, "\r\n") : null,
            $blankIsNull,
            Habits::quotedEmpty($preview, $head, $blankIsNull),
        );
    }

    private function afterLines(Head $head, int $lines): int
    {
        while ($lines > 0 && !$head->isWholeFile && $head->afterLines($lines)->start === strlen($head->text)) {
            $bytes = 4 * strlen($head->text);
            $head = Head::of($this->input->read($bytes, 0), $bytes)->at($head->start);
        }

        return $head->afterLines($lines)->start;
    }

    /**
     * Separators at the end of every line make no columns.
     *
     * @param list<string> $declared
     * @return list<string>
     */
    private function usedNames(Preview $preview, array $declared, bool $isThorough): array
    {
        $header = $preview->lines[0];
        [$cells, $width, $start] = [$header->record->cells, $header->extent(), $header->record->end];

        if ($width === count($cells)) {
            return $cells;
        }

        $file = new CSVFile($this->path, $preview->dialect, ColumnNames::of($cells), $start, PHP_INT_MAX, $this->input);
        $unnamed = array_slice($file->header, $width, preserve_keys: true);
        $used = array_intersect($unnamed, $declared);
        $reader = new BlockReader($file, array_keys($unnamed), $this->options);

        foreach ($reader->read($start, $isThorough ? PHP_INT_MAX : $start + self::UNNAMED_BYTES) as $block) {
            $used += array_filter($block->columns, static fn(array $column): bool => trim(implode('', $column)) !== '');
        }

        return array_slice($cells, 0, max([$width - 1, ...array_keys($used)]) + 1);
    }
}
