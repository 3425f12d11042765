<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Parquet;

use Flow\ETL\Adapter\Parquet\IO\Extractor\ParquetExtractor;
use Flow\ETL\Adapter\Parquet\IO\Loader\ParquetLoader;
use Flow\ETL\Adapter\Parquet\IO\Schema\FromParquet;
use Flow\ETL\Adapter\Parquet\IO\Schema\ToParquet;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Parquet\Binary\ByteOrder;
use Flow\Parquet\Options;
use Flow\Parquet\ParquetFile\Compressions;
use Flow\Parquet\ParquetFile\Schema as ParquetSchema;
use Generator;

/**
 * Reads a Parquet file, a directory of them or a pattern. Needs the extension.
 *
 * @param list<string> $columns the columns to read, or none for all
 */
function from_parquet(
    string|Path $path,
    array $columns = [],
    Options $options = new Options(),
    ByteOrder $byte_order = ByteOrder::LITTLE_ENDIAN,
    ?object $engine = null,
    Filesystem $filesystem = new NativeLocalFilesystem(),
): ParquetExtractor {
    return (new ParquetExtractor($path, $filesystem))
        ->withColumns($columns)
        ->withOptions($options)
        ->withByteOrder($byte_order)
        ->withEngine($engine);
}

/** Writes Parquet. Needs the extension. */
function to_parquet(
    string|Path $path,
    ?Options $options = null,
    Compressions $compressions = Compressions::SNAPPY,
    ?Schema $schema = null,
    ?object $engine = null,
    Filesystem $filesystem = new NativeLocalFilesystem(),
): ParquetLoader {
    $loader = (new ParquetLoader($path, $filesystem))
        ->withOptions($options ?? new Options())
        ->withCompressions($compressions)
        ->withEngine($engine);

    return $schema === null ? $loader : $loader->withSchema($schema);
}

/** The Parquet columns that `to_parquet()` writes for a schema. */
function schema_to_parquet(Schema $schema): ParquetSchema
{
    return ToParquet::schema($schema);
}

/** The schema that `from_parquet()` gives a file with these Parquet columns. */
function schema_from_parquet(ParquetSchema $schema): Schema
{
    return FromParquet::schema($schema);
}

/**
 * The items of an array, one by one and with their keys.
 *
 * @template K of array-key
 * @template V
 * @param array<K, V> $data
 * @return Generator<K, V>
 */
function array_to_generator(array $data): Generator
{
    yield from $data;
}
