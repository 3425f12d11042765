<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Stream;

use Flow\ETL\Foundation\Exception\StreamException;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\FilesystemStore;
use Flow\Filesystem\Stream\Handle;
use Generator;

/**
 * Holds a stream to the length that its source has stated. PHP reports a connection that breaks off as a plain end.
 *
 * @internal
 */
final class Download
{
    /** A chunk's size may be followed by extensions, but not without end. */
    private const LONGEST_SIZE_LINE = 4096;

    /** A filesystem may make a request for each piece. PHP keeps strings in chunks of 2 MiB, and two of these fill one. */
    private const PIECE_BYTES = 1000 << 10;

    /** @return Generator<int, string> a file of a filesystem, as Endpoint::blocks() gives it */
    public static function from(FilesystemStore $store, Path $path): Generator
    {
        $source = $store->open($path->location());
        [$name, $read, $block] = [$path->location(), 0, ''];

        try {
            $stated = FilesystemStore::attempt('read', $name, $source->size(...));
            $pieces = FilesystemStore::attempt(
                'read',
                $name,
                static fn(): Generator => $source->iterate(self::PIECE_BYTES),
            );

            // A block waits for the next, so that the last is not handed on if the file was cut off.
            while (FilesystemStore::attempt('read', $name, $pieces->valid(...))) {
                if (strlen($block) >= Blocks::FIRST_BYTES) {
                    yield $read => $block;
                    $block = '';
                }

                $block .= (string) $pieces->current();
                $read += strlen((string) $pieces->current());
                FilesystemStore::attempt('read', $name, $pieces->next(...));
            }

            yield $read => $read < (int) $stated
                ? throw StreamException::cutOff($path->uri(), "it ends after {$read} of its {$stated} bytes")
                : $block;
        } finally {
            FilesystemStore::attempt('read', $name, $source->close(...));
        }
    }

    /** @return Generator<int, string> the same of an object, whose store checks each answer */
    public static function ofObject(ObjectStore $store, Path $path): Generator
    {
        [$source, $read] = [$store->open($path->location()), 0];

        do {
            $block = $source->read(Blocks::BYTES, $read);
            $read += strlen($block);

            yield $read => $block;
        } while ($read < (int) $source->size());
    }

    /**
     * @param Generator<int, string> $blocks read from the handle, and keyed by how many bytes have been read
     * @return Generator<int, string> the same, without HTTP's chunk framing
     */
    public static function whole(Generator $blocks, Handle $handle, string $uri): Generator
    {
        $headers = $handle->responseHeaders();

        if (str_ends_with(strtolower($headers['transfer-encoding'] ?? ''), 'chunked')) {
            yield from self::dechunked($blocks, $uri);

            return;
        }

        $stated = isset($headers['content-length']) ? (int) $headers['content-length'] : $handle->statedSize();
        $start = $handle->position();

        foreach ($blocks as $read => $block) {
            // Before the last block is handed on, or its cut record would become a row.
            if ($stated !== null && ($start + $read) < $stated && $handle->hasEnded()) {
                throw StreamException::cutOff($uri, sprintf(
                    'it ends after %d of its %d bytes',
                    $start + $read,
                    $stated,
                ));
            }

            yield $read => $block;
        }
    }

    /**
     * PHP's own dechunk filter does not say whether the last chunk came.
     *
     * @param Generator<int, string> $blocks
     * @return Generator<int, string>
     */
    private static function dechunked(Generator $blocks, string $uri): Generator
    {
        [$pending, $missing, $read, $line] = ['', 0, 0, []];

        foreach ($blocks as $block) {
            [$pending, $position, $data] = [$pending . $block, 0, ''];

            while (true) {
                $part = substr($pending, $position, $missing);
                $data .= $part;
                $position += strlen($part);
                $missing -= strlen($part);

                // The line break that ends one chunk comes before the size of the next.
                if (
                    preg_match('/(?:\r?\n)?([\da-f]{1,15})[ \t]*(?:;.*)?\r?\n/Ai', $pending, $line, 0, $position) !== 1
                ) {
                    break;
                }

                $position += strlen($line[0]);
                $missing = intval($line[1], 16);

                if ($missing === 0) {
                    yield $read + strlen($data) => $data;

                    return;
                }
            }

            $pending = substr($pending, $position);

            if (strlen($pending) > self::LONGEST_SIZE_LINE) {
                throw StreamException::cutOff($uri, 'its chunks are malformed');
            }

            $read += strlen($data);

            yield $read => $data;
        }

        throw StreamException::cutOff($uri, "it ends after {$read} bytes, before its last chunk");
    }
}
