<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Runtime\Config;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/** Reads a Delta table. Needs the extension. */
function from_delta(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem()): DeltaExtractor
{
    return new DeltaExtractor($path, $filesystem);
}

/** Writes to a Delta table, in one commit. Needs the extension. */
function to_delta(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem()): DeltaLoader
{
    return new DeltaLoader($path, $filesystem);
}

/** A Delta table, to delete from, compact or vacuum. The config gives the threads and the memory budget. */
function delta_table(
    string|Path $path,
    Filesystem $filesystem = new NativeLocalFilesystem(),
    Config|ConfigBuilder|null $config = null,
): DeltaTable {
    return new DeltaTable($path, $filesystem, $config);
}
