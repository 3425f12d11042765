<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\IO\Text\Compression;

/** Stores text files in another way, so that they reach the reader as streams. */
final class RandomStorage
{
    /** @param string $path of one file, or a pattern */
    public static function of(string $path, Dice $dice): Part
    {
        $way = $dice->chance(60) ? 'plain' : $dice->pick(['gz', 'zst', 'UTF-16', 'an open stream']);
        $way = $way === 'zst' && !extension_loaded('flow_php') ? 'gz' : $way;

        if ($way === 'an open stream' && is_file($path)) {
            return new Part(fopen($path, 'rb'), $way);
        }

        $compression = Compression::tryFrom($way);

        foreach (glob($path) as $file) {
            $text = file_get_contents($file);

            if ($compression !== null) {
                file_put_contents("{$file}.{$way}", iterator_to_array($compression->pack([$text]), false));
            } elseif ($way === 'UTF-16' && mb_check_encoding($text, 'UTF-8')) {
                file_put_contents($file, "\xFF\xFE" . mb_convert_encoding($text, 'UTF-16LE', 'UTF-8'));
            }
        }

        return new Part($compression === null ? $path : "{$path}.{$way}", $way);
    }
}
