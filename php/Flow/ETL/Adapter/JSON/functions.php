<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON;

use DateTimeInterface;
use Flow\ETL\Adapter\JSON\IO\Extractor\JsonExtractor;
use Flow\ETL\Adapter\JSON\IO\Extractor\JsonLinesExtractor;
use Flow\ETL\Adapter\JSON\IO\Loader\JsonLinesLoader;
use Flow\ETL\Adapter\JSON\IO\Loader\JsonLoader;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/**
 * Reads the objects in a JSON array as rows, from a file, a directory, a pattern or a stream.
 *
 * @param string|Path|resource $path
 * @param ?string $pointer where the array is in the document, as in "/data/items"; null for the top level
 */
function from_json(
    mixed $path,
    ?string $pointer = null,
    ?Schema $schema = null,
    Filesystem $filesystem = new NativeLocalFilesystem(),
): JsonExtractor {
    $extractor = new JsonExtractor($path, $filesystem);
    $extractor = $pointer === null ? $extractor : $extractor->withPointer($pointer);

    return $schema === null ? $extractor : $extractor->withSchema($schema);
}

/**
 * Reads the JSON object on each line as a row, from a file, a directory, a pattern or a stream.
 *
 * @param string|Path|resource $path
 */
function from_json_lines(mixed $path, Filesystem $filesystem = new NativeLocalFilesystem()): JsonLinesExtractor
{
    return new JsonLinesExtractor($path, $filesystem);
}

/**
 * Writes the rows as one JSON array of objects.
 *
 * @param string|Path|resource $path
 */
function to_json(
    mixed $path,
    int $flags = JSON_THROW_ON_ERROR,
    string $date_time_format = DateTimeInterface::ATOM,
    bool $put_rows_in_new_lines = false,
    Filesystem $filesystem = new NativeLocalFilesystem(),
): JsonLoader {
    return (new JsonLoader($path, $filesystem))
        ->withFlags($flags)
        ->withDateTimeFormat($date_time_format)
        ->withRowsInNewLines($put_rows_in_new_lines);
}

/**
 * Writes each row as a JSON object on a line of its own.
 *
 * @param string|Path|resource $path
 */
function to_json_lines(mixed $path, Filesystem $filesystem = new NativeLocalFilesystem()): JsonLinesLoader
{
    return new JsonLinesLoader($path, $filesystem);
}
