<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Closure;
use Flow\ETL\IO\Extractor\ArrayExtractor;
use Flow\ETL\IO\Extractor\RowsExtractor;
use Flow\ETL\IO\Formatter;
use Flow\ETL\IO\Formatter\AsciiTableFormatter;
use Flow\ETL\IO\Formatter\Row\ASCIISchemaFormatter;
use Flow\ETL\IO\Formatter\Schema\SchemaFormatter;
use Flow\ETL\IO\Loader\ArrayLoader;
use Flow\ETL\IO\Loader\CallableLoader;
use Flow\ETL\IO\Loader\StreamLoader;
use Flow\ETL\IO\Loader\StreamLoader\Output;
use Flow\ETL\Storage\TemporaryRowsStorage;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/**
 * Reads arrays or objects from an iterable, or from what a closure yields in each run. It infers their schema unless given one.
 *
 * @param iterable<array<array-key, mixed>|object>|Closure(): iterable<array<array-key, mixed>|object> $array
 * @param string|Path|null $spillRoot where an iterator without a schema is stored; null for the temporary directory
 */
function from_array(
    iterable|Closure $array,
    ?Schema $schema = null,
    Filesystem $filesystem = new NativeLocalFilesystem(),
    string|Path|null $spillRoot = null,
): ArrayExtractor {
    $extractor = new ArrayExtractor($array, new TemporaryRowsStorage($spillRoot, $filesystem));

    return $schema === null ? $extractor : $extractor->withSchema($schema);
}

/** Reads batches that already exist, matching their columns by name. */
function from_rows(Rows ...$rows): RowsExtractor
{
    return new RowsExtractor(...$rows);
}

/**
 * Appends every row to the array, which it takes by reference.
 *
 * @param array<array-key, mixed> $array
 */
function to_array(array &$array): ArrayLoader
{
    return new ArrayLoader($array);
}

/** A batch as a table. */
function format_rows(Rows $rows, int|bool $truncate = false, ?Formatter $formatter = null): string
{
    return ($formatter ?? new AsciiTableFormatter())->format($rows, $truncate);
}

/**
 * Calls back with each row if the callable's first parameter is declared as `array`, and otherwise with each batch, as `Rows`.
 *
 * @param callable(array<array-key, mixed>): mixed|callable(Rows): mixed $callable
 */
function to_callable(callable $callable): CallableLoader
{
    return new CallableLoader($callable);
}

/** Prints a table for each batch, as `echo` would. */
function to_output(
    int|bool $truncate = 20,
    Output $output = Output::rows,
    Formatter $formatter = new AsciiTableFormatter(),
    SchemaFormatter $schemaFormatter = new ASCIISchemaFormatter(),
): StreamLoader {
    return new StreamLoader('php://output', 'w', $truncate, $output, $formatter, $schemaFormatter);
}

/** Prints a table for each batch to standard output, past any output buffer. */
function to_stdout(
    int|bool $truncate = 20,
    Output $output = Output::rows,
    Formatter $formatter = new AsciiTableFormatter(),
    SchemaFormatter $schemaFormatter = new ASCIISchemaFormatter(),
): StreamLoader {
    return new StreamLoader('php://stdout', 'w', $truncate, $output, $formatter, $schemaFormatter);
}

/** Prints a table for each batch to standard error. */
function to_stderr(
    int|bool $truncate = 20,
    Output $output = Output::rows,
    Formatter $formatter = new AsciiTableFormatter(),
    SchemaFormatter $schemaFormatter = new ASCIISchemaFormatter(),
): StreamLoader {
    return new StreamLoader('php://stderr', 'w', $truncate, $output, $formatter, $schemaFormatter);
}

/** Prints a table for each batch to a file or stream, which it opens in that mode. */
function to_stream(
    string $uri,
    int|bool $truncate = 20,
    Output $output = Output::rows,
    string $mode = 'w',
    Formatter $formatter = new AsciiTableFormatter(),
    SchemaFormatter $schemaFormatter = new ASCIISchemaFormatter(),
): StreamLoader {
    return new StreamLoader($uri, $mode, $truncate, $output, $formatter, $schemaFormatter);
}
