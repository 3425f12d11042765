<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Partition;

/**
 * The id that append() puts before a file's extension: 16 hex digits that sort in the order of writing.
 *
 * @internal
 */
final class RunId
{
    /** An id is twice as long only when no greater one of 16 digits was left. */
    public const SUFFIX = '-(?:f{16})?[0-9a-f]{16}';

    private const IN_NAME = '~^(.*)(' . self::SUFFIX . ')(\.[^./]+(?i:\.gz|\.zst)?)$~sD';

    /**
     * The microseconds since 1970, then three random digits. Ids that are there already may be greater, since clocks
     * differ and the first release drew them at random; the new one then follows the greatest closely.
     */
    public static function next(string $after = ''): string
    {
        $now = sprintf('%013x%03x', (int) (microtime(true) * 1e6), random_int(0, 0xFFF));

        if (strcmp($now, $after) > 0) {
            return $now;
        }

        if (strlen($after) > 16) {
            return substr($after, 0, 16) . self::next(substr($after, 16));
        }

        $low = (int) hexdec(substr($after, 8)) + random_int(1, 0xFFFF);
        $high = (int) hexdec(substr($after, 0, 8)) + ($low >> 32);

        return $high > 0xFFFF_FFFF ? str_repeat('f', 16) . $now : sprintf('%08x%08x', $high, $low & 0xFFFF_FFFF);
    }

    /** @return ?array{string, string} the name that an appended file stands beside, and its id */
    public static function split(string $name): ?array
    {
        $parts = [];

        return preg_match(self::IN_NAME, $name, $parts) === 1 ? [$parts[1] . $parts[3], substr($parts[2], 1)] : null;
    }

    /**
     * Sorts by the bytes of the paths, but with appended files after the plain ones, run by run.
     *
     * @template T
     *
     * @param array<string, T> $files by path
     *
     * @return list<T>
     */
    public static function inReadingOrder(array $files): array
    {
        $all = $files;

        foreach ((array) preg_grep('~' . self::SUFFIX . '\.~', array_keys($all)) as $path) {
            unset($files[$path]);
            $files[self::sortKey((string) $path, $all)] = $all[$path];
        }

        ksort($files, SORT_STRING);

        return array_values($files);
    }

    /** @param array<string, mixed> $all by path */
    private static function sortKey(string $path, array $all): string
    {
        [$plain, $id] = self::split($path) ?? [$path, null];

        if ($id === null) {
            return $path;
        }

        $numbers = [];
        preg_match_all('~(?<!\d)\d{5}(?!\d)(?=[^/]*$)~', $plain, $numbers);

        // A number is a {part} if the run has a part 00000. A colon sorts after all digits, and so after the plain parts.
        foreach (array_reverse($numbers[0]) as $number) {
            $offset = (int) strrpos($plain, $number);

            if (array_key_exists(substr_replace($path, '00000', $offset, 5), $all)) {
                return substr_replace($plain, ':', $offset, 5) . "\0{$id}\0{$number}";
            }
        }

        return "{$plain}\0{$id}";
    }
}
