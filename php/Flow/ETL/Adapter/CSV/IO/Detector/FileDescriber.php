<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Extractor\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Extractor\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Records\Fault;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Stream\Input;

/** @internal Finds a file's dialect, its column names and the start of its data. */
final class FileDescriber
{
    /** Reading on until a few records are in view helps detection, but is not worth more than this. */
    private const PREVIEW_BYTES = 1 << 20;
    private const PREVIEW_RECORDS = 6;

    /** @param null|list<string> $expected names that the caller checks, which tells a wrong header better than its looks */
    public static function describe(string $path, Input $input, ReadOptions $options, ?array $expected): CSVFile
    {
        $bytes = Head::BYTES;

        do {
            // Two copies of a very long first line would not fit PHP's usual memory limit.
            unset($head, $preview);
            $head = Head::of($input->read($bytes, 0), $bytes);
            $foreignFormat = $head->foreignFormat();

            if ($foreignFormat !== null) {
                throw new RuntimeException("Cannot read \"{$path}\" as CSV: it is {$foreignFormat}.");
            }

            $head = $options->removeBOM ? $head->afterByteOrderMark() : $head;
            $head = $head->afterSeparatorLine()->afterLines($options->skipRows ?? 0);
            $preview = DialectDetector::detect($head, $options);
            // An unfinished first record is followed up to its limit, with an allowance for the lines above it.
            $room =
                self::PREVIEW_BYTES - $bytes
                + ($preview->records === [] ? min($options->maxRecordBytes, PHP_INT_MAX >> 1) : 0);
            $bytes += min($bytes * 3, $room);
        } while (!$head->isWholeFile && count($preview->records) < self::PREVIEW_RECORDS && $room > 0);

        $fault = self::headerFault($head, $preview, $options, $expected);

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

    /** @param null|list<string> $expected */
    private static function headerFault(Head $head, Preview $preview, ReadOptions $options, ?array $expected): ?Fault
    {
        if ($preview->records !== []) {
            $malformed = $preview->records[0]->malformedCell;
            $rival = match (true) {
                !$options->header, $options->skipRows !== null => null,
                $expected === null => RivalHeader::find($preview->records, $options->nullValues),
                default => RivalHeader::withNames($preview->records, $expected),
            };

            return match (true) {
                ($preview->records[0]->end - $preview->start) > $options->maxRecordBytes
                    => Fault::tooLong($options->maxRecordBytes),
                $preview->width() > $options->maxColumns => Fault::tooWide($options->maxColumns),
                !$options->header => null,
                $malformed !== null => Fault::malformedHeader($malformed),
                $rival !== null => Fault::twoHeaders($rival->cells),
                default => null,
            };
        }

        if (!$head->isWholeFile || (strlen($head->text) - $preview->start) > $options->maxRecordBytes) {
            return Fault::tooLong($options->maxRecordBytes);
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
