<?php

declare(strict_types=1);

namespace Flow\Floe\Storage;

use Flow\ETL\Storage\Encoding\Fault;

/**
 * The fixed parts of a Floe file. Every integer is little-endian.
 *
 *     header   "FLOE", u8 version, u8 codec
 *     frames   u8 type, u32 length, body: any number of batches, then the footer
 *     batch    as BatchCodec writes it, u32 checksum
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
}
