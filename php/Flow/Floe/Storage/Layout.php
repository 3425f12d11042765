<?php

declare(strict_types=1);

namespace Flow\Floe\Storage;

/**
 * The fixed parts of a Floe file. Every integer is little-endian.
 *
 *     header   "FLOE", u8 version, u8 codec
 *     frames   u8 type, u32 length, body: any number of batches, then the footer
 *     batch    u32 rows, nodes and buffers; u32 length and nulls for each node, in pre-order;
 *              u32 offset and length for each buffer; padding; the buffers; u32 checksum
 *     buffer   i64 length before compression or -1, the bytes in Arrow's layout, padding
 *     footer   JSON, u32 checksum, u32 length of both, "FLOE"
 *
 * Version 2 lacks the two checksums. Files of earlier releases must stay readable, so a change needs a new version.
 *
 * @internal
 */
final class Layout
{
    public const MAGIC = 'FLOE';
    public const VERSION = 3;
    public const VERSION_WITHOUT_CHECKSUMS = 2;
    public const HEADER_BYTES = 6;

    public const BATCH = "\x05";
    public const FOOTER = "\x06";
    public const FRAME_HEAD_BYTES = 5;
    public const TRAILER_BYTES = 8;
    public const CHECKSUM_BYTES = 4;

    /** Arrow's offsets are signed 32-bit integers. */
    public const MAX_LENGTH = 0x7FFF_FFFF;

    public static function header(int $codec): string
    {
        return self::MAGIC . pack('C2', self::VERSION, $codec);
    }

    /** The bytes and their CRC-32. */
    public static function sealed(string $bytes, string $coveredBefore = ''): string
    {
        return $bytes . pack('V', crc32($coveredBefore . $bytes));
    }

    /** Undoes sealed(). */
    public static function unsealed(string $sealed, string $coveredBefore = ''): string
    {
        $bytes = substr($sealed, 0, -self::CHECKSUM_BYTES);

        return substr($sealed, -self::CHECKSUM_BYTES) === pack('V', crc32($coveredBefore . $bytes))
            ? $bytes
            : throw Fault::damaged('it does not match its checksum');
    }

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
