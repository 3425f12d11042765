<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Arrow;

use Flow\ETL\Adapter\Arrow\IO\ArrowExtractor;
use Flow\ETL\Adapter\Arrow\IO\ArrowLoader;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/**
 * Reads an Arrow IPC (Feather) file or stream, a directory of them or a pattern. Needs the extension.
 *
 * @param string|Path|resource $path
 * @param list<string> $columns the columns to read, or none for all
 */
function from_arrow(
    mixed $path,
    array $columns = [],
    Filesystem $filesystem = new NativeLocalFilesystem(),
): ArrowExtractor {
    return (new ArrowExtractor($path, $filesystem))->withColumns($columns);
}

/**
 * Writes an Arrow IPC (Feather) file or stream, packed with `'lz4'` or `'zstd'` or not at all. Needs the extension.
 *
 * @param string|Path|resource $path
 */
function to_arrow(
    mixed $path,
    ?string $compression = null,
    Filesystem $filesystem = new NativeLocalFilesystem(),
): ArrowLoader {
    return (new ArrowLoader($path, $filesystem))->withCompression($compression);
}
