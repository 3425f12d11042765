<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

/** Parquet files that no writer would make. The numbers are those of the fields and enums in parquet.thrift. */
final class HandMade
{
    public const INT64 = [1 => 2, 3 => 0, 4 => 'a'];
    public const TEXT = [1 => 6, 3 => 0, 4 => 'a', 6 => 0];
    public const REPEATED = [1 => 2, 3 => 2, 4 => 'a'];

    public const PLAIN = 0;
    public const DELTA = 5;
    public const DELTA_LENGTHS = 6;
    public const DELTA_TEXT = 7;
    public const DICTIONARY = 8;

    public const CODECS = ['snappy' => 1, 'gzip' => 2, 'brotli' => 4, 'hadoop lz4' => 5, 'zstd' => 6, 'lz4' => 7];

    /** One column in one row group. The arrays replace fields of the column's metadata, its chunk and the footer. */
    public static function file(
        string $pages,
        array $leaf = self::INT64,
        int $rows = 1,
        array $column = [],
        array $chunk = [],
        array $footer = [],
    ): string {
        $size = Thrift::long(strlen($pages));
        $column += [1 => $leaf[1], 2 => Thrift::list([0]), 3 => Thrift::list(['a']), 4 => 0];
        $column += [5 => Thrift::long($rows), 6 => $size, 7 => $size, 9 => Thrift::long(4)];
        $chunks = Thrift::list([$chunk + [2 => Thrift::long(4), 3 => $column]]);
        $footer += [
            3 => Thrift::long($rows),
            4 => Thrift::list([[1 => $chunks, 2 => $size, 3 => Thrift::long($rows)]]),
        ];

        return self::withSchema([[4 => 'root', 5 => 1], $leaf], $footer, $pages);
    }

    public static function withSchema(array $elements, array $footer = [], string $pages = ''): string
    {
        $footer += [1 => 1, 2 => Thrift::list($elements), 3 => Thrift::long(0), 4 => Thrift::list([])];
        $bytes = Thrift::of($footer)->bytes;

        return "PAR1{$pages}{$bytes}" . pack('V', strlen($bytes)) . 'PAR1';
    }

    /** The field of a footer that holds keys and values. */
    public static function notes(array $values): array
    {
        $pair = static fn(string $key, string $value): array => [1 => $key, 2 => $value];

        return [5 => Thrift::list(array_map($pair, array_keys($values), $values))];
    }

    /** An integer inside this many structures. */
    public static function nested(int $depth): string
    {
        $groups = array_fill(0, $depth, [3 => 1, 4 => 'a', 5 => 1]);

        return self::withSchema([[4 => 'root', 5 => 1], ...$groups, self::INT64]);
    }

    public static function wide(int $columns): string
    {
        $leaves = array_map(static fn(int $number): array => [4 => "c{$number}"] + self::INT64, range(1, $columns));

        return self::withSchema([[4 => 'root', 5 => $columns], ...$leaves]);
    }

    public static function page(string $body, int $values = 1, int $encoding = self::PLAIN, array $header = []): string
    {
        $header += [
            1 => 0,
            2 => strlen($body),
            3 => strlen($body),
            5 => [1 => $values, 2 => $encoding, 3 => 3, 4 => 3],
        ];

        return Thrift::of($header)->bytes . $body;
    }

    /** A dictionary, and a page with its first entry. */
    public static function dictionary(string $body, int $entries): string
    {
        $header = [1 => 2, 2 => strlen($body), 3 => strlen($body), 7 => [1 => $entries, 2 => self::PLAIN]];

        return Thrift::of($header)->bytes . $body . self::page("\x01\x02\x00", encoding: self::DICTIONARY);
    }

    /** Repetition or definition levels of one bit. @param list<array{int, int}> $runs each level and its count */
    public static function levels(array $runs): string
    {
        $bytes = implode('', array_map(static fn(array $run) => Thrift::unsigned($run[1] << 1) . chr($run[0]), $runs));

        return pack('V', strlen($bytes)) . $bytes;
    }

    /** The header of delta-packed integers that start at 0. */
    public static function deltas(int $count, int $block = 128, int $miniBlocks = 4): string
    {
        return implode('', array_map(Thrift::unsigned(...), [$block, $miniBlocks, $count, 0]));
    }
}
