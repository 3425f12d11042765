<?php

declare(strict_types=1);

namespace Flow\Floe\Storage;

/**
 * The fixed parts of a Floe file. Every integer is little-endian.
 *
 *     header   "FLOE", u8 version, u8 codec
 *     frames   u8 type, u32 length, body: any number of batches, then the footer
 *     batch    u32 rows, nodes and buffers; u32 length and nulls for each node, in pre-order;
 *              u32 offset and length for each buffer; padding; the buffers
 *     buffer   i64 length before compression or -1, the bytes in Arrow's layout, padding
 *     footer   JSON, its u32 length, "FLOE"
 *
 * Files of earlier releases must stay readable, so nothing here may change.
 *
 * @internal
 */
final class Layout
{
    public const MAGIC = 'FLOE';
    public const VERSION = 2;
    public const HEADER_BYTES = 6;

    public const BATCH = "\x05";
    public const FOOTER = "\x06";
    public const FRAME_HEAD_BYTES = 5;
    public const TRAILER_BYTES = 8;

    /** Arrow's offsets are signed 32-bit integers. */
    public const MAX_LENGTH = 0x7FFF_FFFF;

    public static function frame(string $type, string $body): string
    {
        return $type . pack('V', strlen($body)) . $body;
    }

    /** How many zero bytes bring a length to a multiple of 8. */
    public static function padding(int $length): int
    {
        return -$length & 7;
    }

    /** @return list<int> */
    public static function unsigned(string $bytes): array
    {
        /** @var list<int> */
        return array_values((array) unpack('V*', $bytes));
    }
}
