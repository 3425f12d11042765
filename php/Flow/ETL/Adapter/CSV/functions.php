<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV;

use DateTimeInterface;
use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use Flow\ETL\Adapter\CSV\IO\Extractor\Detector\Option;
use Flow\ETL\Adapter\CSV\IO\Extractor\Detector\Options;
use Flow\ETL\Adapter\CSV\IO\Loader\CSVLoader;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/**
 * Reads a CSV file, a directory of them, or the files that match a pattern.
 *
 * @param string|Path|resource $path also a stream wrapper's URL or an open stream; `.gz` and `.zst` are unpacked
 * @param null|string $separator null detects comma, semicolon, tab or pipe in each file
 * @param null|string $enclosure null detects double or single quotes
 * @param null|string $escape null means none: a quote inside quotes is doubled
 */
function from_csv(
    mixed $path,
    bool $with_header = true,
    bool $empty_to_null = true,
    ?string $separator = null,
    ?string $enclosure = null,
    ?string $escape = null,
    int $characters_read_in_line = 10 * 1024 * 1024,
    ?Schema $schema = null,
    Filesystem $filesystem = new NativeLocalFilesystem(),
): CSVExtractor {
    $extractor = (new CSVExtractor($path, $filesystem))
        ->withHeader($with_header)
        ->withEmptyToNull($empty_to_null)
        ->withEscape($escape ?? '')
        ->withCharactersReadInLine($characters_read_in_line);

    $extractor = $separator === null ? $extractor : $extractor->withSeparator($separator);
    $extractor = $enclosure === null ? $extractor : $extractor->withEnclosure($enclosure);

    return $schema === null ? $extractor : $extractor->withSchema($schema);
}

/**
 * Writes CSV to a file, to the files of its partitions, or to a stream.
 *
 * @param string|Path|resource $uri also a stream wrapper's URL or an open stream; `.gz` and `.zst` are packed
 * @param string $escape empty means none: a quote inside quotes is doubled
 */
function to_csv(
    mixed $uri,
    bool $with_header = true,
    string $separator = ',',
    string $enclosure = '"',
    string $escape = '',
    string $new_line_separator = PHP_EOL,
    string $datetime_format = DateTimeInterface::ATOM,
    Filesystem $filesystem = new NativeLocalFilesystem(),
): CSVLoader {
    return (new CSVLoader($uri, $filesystem))
        ->withHeader($with_header)
        ->withSeparator($separator)
        ->withEnclosure($enclosure)
        ->withEscape($escape)
        ->withNewLineSeparator($new_line_separator)
        ->withDateTimeFormat($datetime_format);
}

/**
 * The dialect that makes the most regular table of a file's first lines, or the fallback if none splits them.
 *
 * @param string|Path|resource $stream a path, or a seekable stream
 */
function csv_detect_separator(
    mixed $stream,
    int $lines = 5,
    Option $fallback = new Option(',', '"'),
    ?Options $options = null,
): Option {
    return ($options ?? Options::all())->bestFor($stream, $lines) ?? $fallback;
}
