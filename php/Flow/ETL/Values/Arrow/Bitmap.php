<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Arrow;

/** @internal Converts between Arrow's bitmaps, lowest bit first, and text with a "0" or a "1" for each bit. */
final class Bitmap
{
    /** @var array<string, string> */
    private static array $bitsByByte = [];

    /** @var array<string, string> */
    private static array $bytesByBits = [];

    public static function pack(string $bits): string
    {
        self::prepare();

        return strtr($bits . str_repeat('0', -strlen($bits) & 7), self::$bytesByBits);
    }

    public static function unpack(string $bytes, int $count): string
    {
        self::prepare();

        return substr(strtr($bytes, self::$bitsByByte), 0, $count);
    }

    private static function prepare(): void
    {
        for ($byte = count(self::$bitsByByte); $byte < 256; $byte++) {
            $bits = strrev(sprintf('%08b', $byte));
            self::$bitsByByte[chr($byte)] = $bits;
            self::$bytesByBits[$bits] = chr($byte);
        }
    }
}
