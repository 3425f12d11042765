<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Arrow;

/** @internal Converts between Arrow's bitmaps, lowest bit first, and the positions of their zeros. */
final class Bitmap
{
    /** @param list<int> $zeros */
    public static function pack(array $zeros, int $count): string
    {
        $words = array_fill(0, max($count >> 5, 0), 0xFFFF_FFFF);
        $words[] = (1 << ($count & 31)) - 1;

        foreach ($zeros as $position) {
            $words[$position >> 5] ^= 1 << ($position & 31);
        }

        return substr(pack('V*', ...$words), 0, ($count + 7) >> 3);
    }

    /** @return list<int> */
    public static function zeros(string $bytes, int $count): array
    {
        $zeros = [];

        /** @var int $word */
        foreach ((array) unpack('V*', ~$bytes . "\0\0\0") as $number => $word) {
            for ($position = ((int) $number - 1) << 5; $word !== 0 && $position < $count; $word >>= 1, $position++) {
                if (($word & 1) === 1) {
                    $zeros[] = $position;
                }
            }
        }

        return $zeros;
    }
}
