<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

/** Finds the pages in a file of ours, where they follow each other from the start. */
final class StoredPages
{
    private const INTEGER = '\x15([\x80-\xff]*[\x00-\x7f])';

    /** @return list<array{checksum: ?int, checksumField: array{int, int}, start: int, end: int}> */
    public static function of(string $bytes): array
    {
        $header = sprintf('/\G%1$s%1$s%1$s((?:%1$s)?)[\x1c-\x5c](?:%1$s|[\x11\x12])+\0\0/', self::INTEGER);
        [$pages, $end, $found] = [[], 4, []];

        while (preg_match($header, $bytes, $found, PREG_OFFSET_CAPTURE, $end) === 1) {
            $start = $end + strlen($found[0][0]);
            $end = $start + self::integer($found[3][0]);
            $pages[] = [
                'checksum' => $found[4][0] === '' ? null : self::integer($found[5][0]) & 0xffff_ffff,
                'checksumField' => [$found[4][1], strlen($found[4][0])],
                'start' => $start,
                'end' => $end,
            ];
        }

        return $pages;
    }

    /** Turns each checksum into a string of the same size, which the reader passes over. */
    public static function withoutChecksums(string $bytes): string
    {
        foreach (self::of($bytes) as ['checksumField' => [$at, $length]]) {
            $bytes = substr_replace($bytes, str_pad("\x18" . chr($length - 2), $length), $at, $length);
        }

        return $bytes;
    }

    private static function integer(string $varint): int
    {
        $zigzag = 0;

        foreach (str_split($varint) as $place => $byte) {
            $zigzag |= (ord($byte) & 0x7f) << (7 * $place);
        }

        return ($zigzag >> 1) ^ -($zigzag & 1);
    }
}
