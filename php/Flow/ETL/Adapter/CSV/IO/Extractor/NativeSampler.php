<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\Native\CsvExtractor as NativeCsvExtractor;

/** @internal */
final readonly class NativeSampler implements Sampler
{
    /** The engine returns every unusual cell, so a large sample is taken in pieces. */
    private const PIECE_BYTES = 4 << 20;

    /** @param Sampler $fallback for files that are not plain, or have a record that only PHP can judge */
    public function __construct(
        private Sampler $fallback,
        private ReadOptions $options,
    ) {}

    /** Its stand-ins would hide a number that is a formatted date, and it measures no record. */
    public static function suits(ReadOptions $options): bool
    {
        return !$options->formats->hasDateFormats() && $options->maxRecordBytes >= CSVScan::LOWEST_RECORD_LIMIT;
    }

    public function sample(CSVFile $file, array $columns, int $rows, int $bytes): Sample
    {
        $layout = $file->input->isPlainFile() ? CSVScan::file($file)?->details : null;
        $rowsTaken = 0;
        $bytesTaken = 0;
        $isClean = true;

        do {
            $isPiece = $rows === PHP_INT_MAX || ($bytes - $bytesTaken) > self::PIECE_BYTES;
            $found = $layout === null
                ? null
                : NativeCsvExtractor::sample(json_encode([
                    ...$layout,
                    'skipped' => $bytesTaken,
                    'rows' => $isPiece ? 1 : max($rows - $rowsTaken, 0),
                    'bytes' => $isPiece ? self::PIECE_BYTES : max($bytes - $bytesTaken, 0),
                    'null_values' => array_map(base64_encode(...), $this->options->nullValues),
                    'pads_short_records' => $this->options->missingColumnsAsNull,
                ], JSON_THROW_ON_ERROR));

            if ($found === null) {
                return $this->fallback->sample($file, $columns, $rows, $bytes);
            }

            [$cells, $counts, $pieceRows, $pieceBytes, $isComplete, $isPieceClean] = $found;
            $isClean = $isClean && $isPieceClean;
            $rowsTaken += $pieceRows;
            $bytesTaken += $pieceBytes;

            foreach ($columns as $position => $column) {
                $column->add($cells[$position], $counts[$position]);
            }
        } while (!$isComplete && ($rowsTaken < $rows || $bytesTaken < $bytes));

        return new Sample($rowsTaken, $bytesTaken, $isComplete, $isClean);
    }
}
