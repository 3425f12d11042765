<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

use Flow\ETL\Foundation\Memory\MemoryPool;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Stream\PinnedFile;
use Flow\Native\Archive;
use Generator;

/**
 * A local archive that the extension reads and unpacks by itself, so that its workers can do so ahead.
 *
 * @internal
 */
final readonly class NativeArchive
{
    private function __construct(
        private Archive $archive,
    ) {}

    /** Null if PHP must read the file. */
    public static function open(PinnedFile $file, Compression $compression): ?self
    {
        // A small one is unpacked before a worker would have woken up.
        $archive = $file->version->size > (16 << 10) && Compression::hasCodec()
            ? Archive::open($compression->format(), $file->path, json_encode($file->description(), JSON_THROW_ON_ERROR))
            : null;

        return $archive === null ? null : new self($archive);
    }

    /**
     * @param Generator<int, string> $again the same text through PHP, which after a failure words the error or goes on
     * @return Generator<int, string> keyed by the stored bytes read so far
     */
    public function blocks(Generator $again): Generator
    {
        for ($given = 0; ($piece = $this->archive->read()) !== null; $given += strlen($piece[0])) {
            yield $piece[1] => $piece[0];

            if ($piece[0] === '') {
                return;
            }
        }

        foreach ($again as $read => $text) {
            yield $read => substr($text, $given);
            $given = max(0, $given - strlen($text));
        }
    }

    /**
     * @param int $place how many archives are read before this one
     * @return bool whether there is a worker for one more
     */
    public function readAhead(Resources $resources, int $place): bool
    {
        $pool = $resources->pool ?? new MemoryPool($resources->memoryBytes);

        return $this->archive->readAhead($resources->threads, $pool->native(), $place);
    }
}
