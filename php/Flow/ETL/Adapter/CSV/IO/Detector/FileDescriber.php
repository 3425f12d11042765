<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\IO\Stream\Input;
use Flow\ETL\Adapter\CSV\IO\Extractor\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Extractor\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Records\BlockReader;
use Flow\ETL\Adapter\CSV\IO\Records\Fault;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\RuntimeException;

/** @internal Finds a file's dialect, its column names and the start of its data. */
final class FileDescriber
{
    /** Reading on until a few records are in view helps detection, but is not worth more than this. */
    private const PREVIEW_BYTES = 1 << 20;
    private const PREVIEW_RECORDS = 3;

    public static function describe(string $path, Input $input, ReadOptions $options): CSVFile
    {
        $bytes = Head::BYTES;

        do {
            $head = Head::of($input->read($bytes, 0), $bytes);
            $foreignFormat = $head->foreignFormat();

            if ($foreignFormat !== null) {
                throw new RuntimeException("Cannot read \"{$path}\" as CSV: it is {$foreignFormat}.");
            }

            $head = $options->removeBOM ? $head->afterByteOrderMark() : $head;
            $head = $head->afterSeparatorLine()->afterLines($options->skipRows ?? 0);
            $preview = DialectDetector::detect($head, $options);
            $limit = $preview->records === [] ? BlockReader::MAX_RECORD_BYTES : self::PREVIEW_BYTES;
            $bytes *= 4;
        } while (!$head->isWholeFile && count($preview->records) < self::PREVIEW_RECORDS && $bytes <= $limit);

        $fault = self::headerFault($head, $preview, $options);

        if ($fault !== null) {
            $line = $input->lineAt($preview->start);
            $excerpt = substr($head->text, $preview->start, Head::BYTES);

            throw new CorruptedRecordException(
                $path,
                $preview->start,
                $line,
                $fault->reason,
                $excerpt,
                null,
                $fault->waysOut,
            );
        }

        $first = $preview->records[0] ?? null;
        $cells = $first->cells ?? [];

        return new CSVFile(
            $path,
            $preview->dialect,
            self::names($options->header ? $cells : array_fill(0, count($cells), '')),
            $options->header && $first !== null ? $first->end : $preview->start,
            $head->isWholeFile ? strlen($head->text) : $input->size(),
            $input,
        );
    }

    private static function headerFault(Head $head, Preview $preview, ReadOptions $options): ?Fault
    {
        if ($preview->records !== []) {
            $malformed = $preview->records[0]->malformedCell;
            $rival = $options->skipRows === null ? HeaderSearch::rivalHeader($preview->records) : null;

            return match (true) {
                !$options->header => null,
                $malformed !== null => Fault::malformedHeader($malformed),
                $rival !== null => Fault::twoHeaders($preview->records[$rival]->cells),
                default => null,
            };
        }

        if (!$head->isWholeFile) {
            return Fault::tooLong(BlockReader::MAX_RECORD_BYTES);
        }

        return $preview->start < strlen($head->text) ? Fault::unclosedQuote() : null;
    }

    /**
     * A blank name becomes e00, e01 and so on by position. A repeated name gets
     * the first free suffix of _1, _2 and so on, so that no column is lost.
     *
     * @param list<string> $cells
     * @return list<string>
     */
    private static function names(array $cells): array
    {
        $written = array_map(trim(...), $cells);
        $reserved = array_fill_keys($written, true);
        $suffixes = [];
        $names = [];

        foreach ($written as $position => $name) {
            $base = $name === '' ? sprintf('e%02d', $position) : $name;
            $isTaken = $name === '' || isset($names[$base]);
            $name = $base;

            while ($isTaken && isset($reserved[$name])) {
                $suffixes[$base] = ($suffixes[$base] ?? 0) + 1;
                $name = "{$base}_{$suffixes[$base]}";
            }

            $reserved[$name] = true;
            $names[$name] = $name;
        }

        return array_values($names);
    }
}
