<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Foundation\Exception\StreamException;
use Flow\Native\CsvExtractor as NativeCsvExtractor;

/** @internal */
final readonly class NativeSampler implements Sampler
{
    /** The engine returns every unusual cell, so a large sample is taken in pieces. */
    private const PIECE_BYTES = 4 << 20;

    /** Of a stream, as much more as the engine looks at in one go. */
    private const BLOCK_BYTES = 256 << 10;

    /** @param bool $releases whether nothing reads the sampled bytes again */
    public function __construct(
        private ReadOptions $options,
        private bool $releases,
        private int $threads,
    ) {}

    /** It measures no record. */
    public static function suits(ReadOptions $options): bool
    {
        return $options->maxRecordBytes >= CSVScan::LOWEST_RECORD_LIMIT;
    }

    public function sample(CSVFile $file, array $columns, int $rows, int $bytes): Sample
    {
        $layout = $this->layout($file);
        $rowsTaken = 0;
        $bytesTaken = 0;
        $isClean = true;

        do {
            $isPiece = $rows === PHP_INT_MAX || ($bytes - $bytesTaken) > self::PIECE_BYTES;
            $found = $layout === null
                ? null
                : $this->take(
                    $file,
                    $layout,
                    $bytesTaken,
                    ...$isPiece ? [1, self::PIECE_BYTES] : [max($rows - $rowsTaken, 0), max($bytes - $bytesTaken, 0)],
                );

            if ($found === null) {
                // Only PHP can judge some record of this file.
                return (new PhpSampler($this->options, $this->releases))->sample($file, $columns, $rows, $bytes);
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

    /** @return ?array<string, mixed> null if only PHP can sample the file */
    private function layout(CSVFile $file): ?array
    {
        $layout = CSVScan::file($file)?->details;
        $formats = [];

        foreach ($file->header as $position => $name) {
            $given = $this->options->formats->date($name);

            if ($given !== null) {
                $formats[] = [$position, $given->description()['formatted_date'] ?? null];
            }
        }

        return (
            $layout === null || in_array(null, array_column($formats, 1), true)
                ? null
                : [
                    ...$layout,
                    'date_formats' => $formats,
                    'null_values' => array_map(base64_encode(...), $this->options->nullValues),
                    'pads_short_records' => $this->options->missingColumnsAsNull,
                ]
        );
    }

    /**
     * @param array<string, mixed> $layout
     * @return ?array{list<list<string>>, list<list<int>>, int, int, bool, bool}
     */
    private function take(CSVFile $file, array $layout, int $skipped, int $rows, int $bytes): ?array
    {
        $text = '';

        if (!$file->input->isPlainFile()) {
            $start = $file->dataOffset + $skipped;

            try {
                if ($this->releases) {
                    $file->input->release($start);
                }

                $text = $file->input->read($bytes + self::BLOCK_BYTES, $start);
            } catch (StreamException) {
                // The damage may lie beyond the sample.
                return null;
            }

            if (strlen($text) < ($bytes + self::BLOCK_BYTES)) {
                $layout['body'] = ['start' => $file->dataOffset, 'end' => $start + strlen($text)];
            }
        }

        $request = [...$layout, 'skipped' => $skipped, 'rows' => $rows, 'bytes' => $bytes];

        return NativeCsvExtractor::sample(json_encode($request, JSON_THROW_ON_ERROR), $text, $this->threads);
    }
}
