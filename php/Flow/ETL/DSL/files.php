<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\IO\Extractor\FilesExtractor;
use Flow\ETL\IO\Extractor\PartitionTypes;
use Flow\ETL\IO\Extractor\PathPartitionsExtractor;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Loader\Partitioning;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Types\Type;

/** Adds files named after the run, beside any that exist. */
function append(): SaveMode
{
    return SaveMode::Append;
}

/** Fails, and writes nothing, if a partition that gets rows exists. The default. */
function exception_if_exists(): SaveMode
{
    return SaveMode::ExceptionIfExists;
}

/** Skips the partitions that exist and writes the others. */
function ignore(): SaveMode
{
    return SaveMode::Ignore;
}

/** Replaces the partitions that get rows and leaves the others. */
function overwrite(): SaveMode
{
    return SaveMode::Overwrite;
}

/** Replaces the whole dataset: as `overwrite()`, and the partitions that get no rows go too. */
function replace(): SaveMode
{
    return SaveMode::Replace;
}

/** The same as `append()`. */
function save_mode_append(): SaveMode
{
    return append();
}

/** The same as `exception_if_exists()`. */
function save_mode_exception_if_exists(): SaveMode
{
    return exception_if_exists();
}

/** The same as `ignore()`. */
function save_mode_ignore(): SaveMode
{
    return ignore();
}

/** The same as `overwrite()`. */
function save_mode_overwrite(): SaveMode
{
    return overwrite();
}

/** The columns for a loader's `partitionBy()`, whose directories nest in this order. */
function partition_by(string|Reference $column, string|Reference ...$columns): Partitioning
{
    return Partitioning::by($column, ...array_values($columns));
}

/**
 * The types of a reader's partition columns, as named arguments: `partition_types(year: type_integer())`.
 *
 * @param Type<mixed> ...$types
 */
function partition_types(Type ...$types): PartitionTypes
{
    return new PartitionTypes($types);
}

/** One row for each file that matches a glob, or that is below a directory. */
function files(string|Path $directory, Filesystem $filesystem = new NativeLocalFilesystem()): FilesExtractor
{
    return new FilesExtractor($directory, $filesystem);
}

/** One row for each file, with the partition values in its path. */
function from_path_partitions(
    string|Path $path,
    Filesystem $filesystem = new NativeLocalFilesystem(),
): PathPartitionsExtractor {
    return new PathPartitionsExtractor($path, $filesystem);
}
