<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\Native\CsvExtractor as NativeCsvExtractor;

/** @internal */
final readonly class NativeSampler implements Sampler
{
    /** @param Sampler $fallback for files that are not plain and well formed */
    public function __construct(
        private Sampler $fallback,
        private ReadOptions $options,
    ) {}

    /** Its stand-ins would hide a number that is a null value or a formatted date, and it measures no record. */
    public static function suits(ReadOptions $options): bool
    {
        return (
            !$options->formats->hasDateFormats()
            && $options->maxRecordBytes >= CSVScan::LOWEST_RECORD_LIMIT
            && preg_grep('/^-?\d/', $options->nullValues) === []
        );
    }

    public function sample(CSVFile $file, int $rows, int $bytes): Sample
    {
        $layout = $file->input->isPlainFile() ? CSVScan::layout($file) : null;
        $found = $layout === null
            ? null
            : NativeCsvExtractor::sample(json_encode([
                ...$layout,
                'rows' => $rows,
                'bytes' => $bytes,
                'null_values' => array_map(base64_encode(...), $this->options->nullValues),
            ], JSON_THROW_ON_ERROR));

        return $found === null
            ? $this->fallback->sample($file, $rows, $bytes)
            : new Sample($found[0], $found[1], $found[2], $found[3], clean: true);
    }
}
