<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * A local archive, which workers can unpack ahead of its reader.
 *
 * @internal
 */
class Archive
{
    /**
     * Null if the path no longer leads to that version of the file.
     *
     * @param 'gzip'|'zstd' $format
     * @param string $version JSON
     */
    public static function open(string $format, string $path, string $version): ?Archive {}

    /**
     * @param int $place how many archives are read before this one
     *
     * @return bool whether there is a worker for one more
     */
    public function readAhead(int $threads, Budget $budget, int $place): bool {}

    /** @return ?array{string, int} more text, or none at the end, and the stored bytes read; null on any failure */
    public function read(): ?array {}
}
