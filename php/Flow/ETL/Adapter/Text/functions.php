<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Text;

use Flow\ETL\Adapter\Text\IO\TextExtractor;
use Flow\ETL\Adapter\Text\IO\TextLoader;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/**
 * Reads each line as a row with the column `text`, from a file, a directory, a pattern or a stream.
 *
 * @param string|Path|resource $path
 */
function from_text(mixed $path, Filesystem $filesystem = new NativeLocalFilesystem()): TextExtractor
{
    return new TextExtractor($path, $filesystem);
}

/**
 * Writes the one column of each row as a line.
 *
 * @param string|Path|resource $path
 */
function to_text(
    mixed $path,
    string $new_line_separator = PHP_EOL,
    Filesystem $filesystem = new NativeLocalFilesystem(),
): TextLoader {
    return (new TextLoader($path, $filesystem))->withNewLineSeparator($new_line_separator);
}
