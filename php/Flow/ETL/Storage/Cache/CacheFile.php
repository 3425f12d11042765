<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Closure;
use Flow\ETL\Foundation\Exception\CacheException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Warnings;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Generator;

/**
 * Reads a cache file. It stays open, so a run keeps its rows even if another one replaces the file meanwhile.
 *
 * Later releases must open these files: any change to the layout, here or in ColumnCodec, needs a new VERSION.
 * Numbers are little-endian.
 *
 *     file    = "FLOWROWS", version (u32), frame(schema), frame(batch)..., frame(totals)
 *     frame   = length (u64), XXH64 of the payload (8 bytes, as `hash()` gives them), payload
 *     schema  = `MarkedSchema::normalize()` as JSON, with each byte of its strings taken as one Latin-1 character
 *     batch   = row count (u64), then each column as ColumnCodec writes it
 *     totals  = row count (u64), position of this frame (u64)
 *
 * @internal
 */
final class CacheFile implements CacheEntry
{
    public const MAGIC = 'FLOWROWS';
    public const VERSION = 1;
    public const CHECKSUM = 'xxh64';

    private const HEADER_BYTES = 12;
    private const FRAME_HEAD_BYTES = 16;
    private const TOTALS_BYTES = self::FRAME_HEAD_BYTES + 16;

    /** @var resource */
    private readonly mixed $handle;

    private readonly Schema $schema;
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
        $this->checkHeader($size);
        $this->batchesEnd = $size - self::TOTALS_BYTES;

        [$this->rowCount, $position] = $this->decode(
            $this->frame($this->batchesEnd, $size),
            static fn(Bytes $totals): array => [$totals->integer(), $totals->integer()],
        );

        if ($position !== $this->batchesEnd) {
            throw CacheException::damaged($path, 'its length has changed');
        }

        $schema = $this->frame(self::HEADER_BYTES, $this->batchesEnd);
        $this->batchesStart = self::HEADER_BYTES + self::FRAME_HEAD_BYTES + strlen($schema);
        $this->schema = $this->decode($schema, static function (Bytes $bytes) use ($schema): Schema {
            /** @var mixed $columns */
            $columns = json_decode($bytes->take(strlen($schema)), true, flags: JSON_THROW_ON_ERROR);

            return is_array($columns)
                ? MarkedSchema::fromArray(self::recoded($columns, 'UTF-8', 'ISO-8859-1'))
                : throw new RuntimeException('it has no schema');
        });
    }

    /**
     * JSON holds only UTF-8, but a column's name may be any bytes.
     *
     * @param array<array-key, mixed> $data
     * @return array<array-key, mixed> with every string in it converted, keys too
     */
    public static function recoded(array $data, string $from, string $to): array
    {
        /** @var array<array-key, string> $data it takes nested arrays and other scalars as well */
        return (array) mb_convert_encoding($data, $to, $from);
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
        $position = $this->batchesStart;

        while ($position < $this->batchesEnd) {
            $payload = $this->frame($position, $this->batchesEnd);
            $position += self::FRAME_HEAD_BYTES + strlen($payload);

            yield $this->decode($payload, function (Bytes $bytes) use ($backend): Rows {
                $count = $bytes->integer();

                return Rows::of(
                    $this->schema,
                    array_map(
                        static fn(Definition $column): Column => $backend->column($column->type(), ColumnCodec::decode(
                            $column->type(),
                            $bytes,
                            $count,
                        )),
                        $this->schema->all(),
                    ),
                    $count,
                );
            });
        }
    }

    private function checkHeader(int $size): void
    {
        $header = $this->read(0, self::HEADER_BYTES);

        if (strlen($header) < self::HEADER_BYTES || !str_starts_with($header, self::MAGIC)) {
            throw CacheException::damaged($this->path, 'it does not start as a cache file does');
        }

        $version = (int) unpack('V', $header, strlen(self::MAGIC))[1];

        if ($version !== self::VERSION) {
            throw CacheException::unknownVersion($this->path, $version, self::VERSION);
        }

        if ($size < (self::HEADER_BYTES + self::TOTALS_BYTES)) {
            throw CacheException::damaged($this->path, 'it is cut short');
        }
    }

    private function frame(int $position, int $end): string
    {
        $head = str_pad($this->read($position, self::FRAME_HEAD_BYTES), self::FRAME_HEAD_BYTES, "\0");
        $length = (new Bytes($head))->integer();
        $start = $position + self::FRAME_HEAD_BYTES;

        if ($length < 0 || $length > ($end - $start)) {
            throw CacheException::damaged($this->path, "it is cut short, or the length at byte {$position} is wrong");
        }

        $payload = $this->read($start, $length);

        return hash(self::CHECKSUM, $payload, true) === substr($head, 8)
            ? $payload
            : throw CacheException::damaged($this->path, "the checksum at byte {$position} does not match");
    }

    /**
     * @template T
     * @param Closure(Bytes): T $decoder
     * @return T
     */
    private function decode(string $payload, Closure $decoder): mixed
    {
        try {
            return $decoder(new Bytes($payload));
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
