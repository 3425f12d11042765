<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\ref;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_list;

final class BoundsTest extends ParquetTestCase
{
    public static function orders(): iterable
    {
        yield 'the order of the type' => [[7 => Thrift::list([[1 => []]])], 0];
        yield 'none' => [[], 1];
        yield 'an unknown one' => [[7 => Thrift::list([[9 => []]])], 1];
        yield 'that of floats' => [[7 => Thrift::list([[2 => []]])], 1];
    }

    /** @dataProvider orders */
    #[DataProvider('orders')]
    public function test_bounds_count_only_under_an_order_that_we_know(array $footer, int $found): void
    {
        // They hold if case is ignored.
        $bounds = [12 => [5 => 'c', 6 => 'a']];
        $path = $this->file('a.parquet', HandMade::file(
            HandMade::page(pack('V', 1) . 'B'),
            HandMade::TEXT,
            column: $bounds,
            footer: $footer,
        ));

        self::assertSame($found, self::read($path)->filter(ref('a')->equals('B'))->count());
    }

    public static function writers(): iterable
    {
        yield 'version 1' => [1, false];
        yield 'version 2' => [2, false];
        yield 'nested' => [1, true];
    }

    /** @dataProvider writers */
    #[DataProvider('writers')]
    public function test_floats_among_which_is_nan_get_no_bounds(int $version, bool $isNested): void
    {
        $afterThePages = function (string $name, array $values) use ($version, $isNested): string {
            $bytes = file_get_contents($this->column(
                $name,
                $isNested ? type_list(type_float()) : type_float(),
                $isNested ? array_chunk($values, 1) : $values,
                ['WRITER_VERSION' => $version, 'PAGE_MAXIMUM_ROWS_COUNT' => 2],
            ));

            return substr($bytes, max(array_column(StoredPages::of($bytes), 'end')));
        };
        $bounds = array_map(static fn(float $bound): string => pack('e', $bound), [12.25, NAN, INF, -INF]);

        self::assertStringContainsString($bounds[0], $afterThePages('numbers', [12.25, 1.5]));

        foreach ([[NAN, NAN], [12.25, 1.5, NAN, NAN], [NAN, 12.25]] as $number => $values) {
            $metadata = $afterThePages("{$number}", $values);

            self::assertSame([], array_filter($bounds, static fn(string $bound) => str_contains($metadata, $bound)));
        }
    }
}
