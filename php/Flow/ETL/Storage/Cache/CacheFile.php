<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Closure;
use Flow\ETL\Foundation\Exception\CacheException;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\Foundation\Warnings;
use Flow\ETL\Storage\Encoding\BatchCodec;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Reads a cache file. It stays open, so a run keeps its rows even if another one replaces the file meanwhile.
 *
 * Later releases must open these files: any change to the layout, here or in BatchCodec, needs a new VERSION.
 * Numbers are little-endian.
 *
 *     file    = "FLOWROWS", version (u32), frame(schema), frame(batch)..., frame(totals)
 *     frame   = length (u64), XXH64 of the payload (8 bytes, as `hash()` gives them), payload
 *     schema  = as `MarkedSchema::toJson()` writes it
 *     batch   = as BatchCodec writes it, or in version 1 as Version1Batch reads it
 *     totals  = row count (u64), position of this frame (u64)
 *
 * @internal
 */
final class CacheFile implements CacheEntry
{
    public const MAGIC = 'FLOWROWS';
    public const VERSION = 2;
    public const CHECKSUM = 'xxh64';

    private const HEADER_BYTES = 12;
    private const FRAME_HEAD_BYTES = 16;
    private const TOTALS_BYTES = self::FRAME_HEAD_BYTES + 16;

    /** @var resource */
    private readonly mixed $handle;

    private readonly Schema $schema;
    private readonly int $version;
    private readonly int $rowCount;
    private readonly int $batchesStart;
    private readonly int $batchesEnd;

    public function __construct(
        private readonly string $path,
    ) {
        $this->handle = Warnings::toException("Cannot open the cache file \"{$path}\"", static fn(): mixed => fopen(
            $path,
            'rb',
        ));
        $size = (int) (fstat($this->handle)['size'] ?? 0);
        $this->version = $this->readVersion($size);
        $this->batchesEnd = $size - self::TOTALS_BYTES;

        $totals = $this->frame($this->batchesEnd, $size);

        if (substr($totals, 8) !== pack('P', $this->batchesEnd)) {
            throw CacheException::damaged($path, 'its length has changed');
        }

        $this->rowCount = (int) unpack('P', $totals)[1];
        $schema = $this->frame(self::HEADER_BYTES, $this->batchesEnd);
        $this->batchesStart = self::HEADER_BYTES + self::FRAME_HEAD_BYTES + strlen($schema);
        $this->schema = $this->decode(static fn(): Schema => MarkedSchema::fromJson($schema));
    }

    public function schema(): Schema
    {
        return $this->schema;
    }

    public function rowCount(): int
    {
        return $this->rowCount;
    }

    public function batches(Backend $backend): Generator
    {
        $codec = new BatchCodec($this->schema);
        $position = $this->batchesStart;

        while ($position < $this->batchesEnd) {
            $payload = $this->frame($position, $this->batchesEnd);
            $position += self::FRAME_HEAD_BYTES + strlen($payload);

            yield $this->decode(fn(): Rows => $this->version === 1
                ? (new Version1Batch($payload))->rows($this->schema, $backend)
                : $codec->decode($payload, $backend));
        }
    }

    private function readVersion(int $size): int
    {
        $header = $this->read(0, self::HEADER_BYTES);

        if (strlen($header) < self::HEADER_BYTES || !str_starts_with($header, self::MAGIC)) {
            throw CacheException::damaged($this->path, 'it does not start as a cache file does');
        }

        $version = (int) unpack('V', $header, strlen(self::MAGIC))[1];

        if ($version < 1 || $version > self::VERSION) {
            throw CacheException::unknownVersion($this->path, $version, self::VERSION);
        }

        return $size >= (self::HEADER_BYTES + self::TOTALS_BYTES)
            ? $version
            : throw CacheException::damaged($this->path, 'it is cut short');
    }

    private function frame(int $position, int $end): string
    {
        $head = str_pad($this->read($position, self::FRAME_HEAD_BYTES), self::FRAME_HEAD_BYTES, "\0");
        $length = (int) unpack('P', $head)[1];
        $start = $position + self::FRAME_HEAD_BYTES;

        if ($length < 0 || $length > ($end - $start)) {
            throw CacheException::damaged($this->path, "it is cut short, or the length at byte {$position} is wrong");
        }

        Headroom::require($length, copies: 2);
        $payload = $this->read($start, $length);

        return hash(self::CHECKSUM, $payload, true) === substr($head, 8)
            ? $payload
            : throw CacheException::damaged($this->path, "the checksum at byte {$position} does not match");
    }

    /**
     * @template T
     * @param Closure(): T $decoder
     * @return T
     */
    private function decode(Closure $decoder): mixed
    {
        try {
            return $decoder();
        } catch (\Exception $failure) {
            throw CacheException::damaged($this->path, rtrim($failure->getMessage(), '.'), $failure);
        }
    }

    private function read(int $position, int $length): string
    {
        return Warnings::toException(
            "Cannot read the cache file \"{$this->path}\"",
            fn(): string|false => stream_get_contents($this->handle, $length, $position),
        );
    }
}
