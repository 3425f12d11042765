<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Flow\Native\Listing as NativeListing;

/** @internal */
final class NativeDirectoryReader implements DirectoryReader
{
    /** @param DirectoryReader $fallback says what is wrong with a directory that cannot be read */
    public function __construct(
        private readonly DirectoryReader $fallback,
        private readonly int $threads,
    ) {}

    public function read(array $directories): array
    {
        $contents = [];

        foreach (NativeListing::read($directories, $this->threads) as $position => $found) {
            $contents[] = $found ?? $this->fallback->read([$directories[$position]])[0];
        }

        return $contents;
    }
}
