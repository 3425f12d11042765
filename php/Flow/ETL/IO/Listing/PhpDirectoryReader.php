<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Listing;

use Flow\Filesystem\Filesystem;

/** @internal */
final class PhpDirectoryReader implements DirectoryReader
{
    public function __construct(
        private readonly Filesystem $filesystem,
    ) {}

    public function read(array $directories): array
    {
        $contents = [];

        foreach ($directories as $directory) {
            $files = [];
            $children = [];

            foreach ($this->filesystem->names($directory) as $name) {
                if ($this->filesystem->isDirectory("{$directory}/{$name}")) {
                    $children[] = $name;
                } else {
                    $files[] = $name;
                }
            }

            $contents[] = [$files, $children];
        }

        return $contents;
    }
}
