<?php

declare(strict_types=1);

namespace Flow\Floe\DSL;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema\Metadata;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Floe\Codec;
use Flow\Floe\Codec\NoopCodec;
use Flow\Floe\IO\FloeExtractor;
use Flow\Floe\IO\FloeLoader;
use Flow\Floe\IO\Merger;
use Flow\Floe\Options;

/**
 * Reads a Floe file, a directory of them, the files that match a pattern, or a stream.
 *
 * @param string|Path|resource $path
 */
function from_floe(
    mixed $path,
    Codec $codec = new NoopCodec(),
    int $chunk_size = 65_536,
    Filesystem $filesystem = new NativeLocalFilesystem(),
): FloeExtractor {
    return new FloeExtractor($path, $codec, $chunk_size, $filesystem);
}

/**
 * Writes Floe files, which keep every column's type.
 *
 * @param string|Path|resource $path
 */
function to_floe(
    mixed $path,
    ?Metadata $metadata = null,
    Options $options = new Options(),
    Filesystem $filesystem = new NativeLocalFilesystem(),
): FloeLoader {
    return new FloeLoader($path, $metadata, $options, $filesystem);
}

/** How many bytes `to_floe()` gathers before it writes, and the codec that packs them. */
function floe_options(int $buffer_size = 65_536, Codec $codec = new NoopCodec()): Options
{
    return new Options($buffer_size, $codec);
}

/**
 * Writes the rows of several files, in order, to a new one. A column that some of them lack becomes nullable.
 *
 * @param array<array-key, string|Path> $sources
 * @param bool $compact decodes the rows and packs them into full frames, where otherwise frames are copied as they are
 * @param ?Metadata $metadata laid over that of the sources
 */
function merge_floe(
    array $sources,
    string|Path $dest,
    Backend $backend,
    bool $compact = false,
    ?Metadata $metadata = null,
    Filesystem $filesystem = new NativeLocalFilesystem(),
): void {
    (new Merger($sources, Path::from($dest), $filesystem))->write($backend, $compact, $metadata);
}
