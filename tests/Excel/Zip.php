<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

/** ZIP archives without the zip extension, and with any sizes that a test wants declared. */
final class Zip
{
    /**
     * @param array<string, string> $parts by name
     * @param array<string, int> $sizes to declare in place of the true ones
     */
    public static function of(array $parts, array $sizes = []): string
    {
        [$body, $directory] = ['', ''];

        foreach ($parts as $name => $bytes) {
            $packed = gzdeflate($bytes, 1);
            $entry = pack(
                'vvvVVVVvv',
                20,
                0,
                8,
                0x0021_0000,
                crc32($bytes),
                strlen($packed),
                $sizes[$name] ?? strlen($bytes),
                strlen($name),
                0,
            );
            $directory .= "PK\1\2\x14\0{$entry}" . pack('vvvVV', 0, 0, 0, 0, strlen($body)) . $name;
            $body .= "PK\3\4{$entry}{$name}{$packed}";
        }

        return (
            "{$body}{$directory}PK\5\6"
            . pack('vvvvVVv', 0, 0, count($parts), count($parts), strlen($directory), strlen($body), 0)
        );
    }

    /** @return array<string, string> by name */
    public static function parts(string $path): array
    {
        [$zip, $parts] = [file_get_contents($path), []];
        ['count' => $count, 'at' => $at] = unpack('vcount/Vsize/Vat', $zip, strrpos($zip, "PK\5\6") + 10);

        for (; $count > 0; $count--) {
            $entry = unpack('x10/vmethod/x8/Vpacked/x4/vname/vextra/vcomment/x8/Vstart', $zip, $at);
            $bytes = substr(
                $zip,
                $entry['start'] + 30 + array_sum(unpack('v2', $zip, $entry['start'] + 26)),
                $entry['packed'],
            );
            $parts[substr($zip, $at + 46, $entry['name'])] = $entry['method'] === 0 ? $bytes : gzinflate($bytes);
            $at += 46 + $entry['name'] + $entry['extra'] + $entry['comment'];
        }

        return $parts;
    }
}
