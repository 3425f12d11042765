<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use Closure;
use Flow\Tests\Support\Confined;
use PHPUnit\Framework\Attributes\DataProvider;

/** Small files that claim to be huge, read in a process that has no room for the claim. */
final class ExtremeFilesTest extends ParquetTestCase
{
    private const HUGE = 0x7fff_ffff;

    private const MEGABYTES = 1536;

    public static function footers(): iterable
    {
        $root = static fn(int $children): array => [4 => 'root', 5 => $children];
        $one = [$root(1), HandMade::INT64];

        yield 'nested 100,000 deep' => [static fn() => HandMade::nested(100_000)];
        yield 'nested 3,000 deep' => [static fn() => HandMade::nested(3000)];
        yield 'nested 200 deep' => [static fn() => HandMade::nested(200)];
        yield '200,000 columns' => [static fn() => HandMade::wide(200_000)];
        yield 'count of children' => [static fn() => HandMade::withSchema([$root(self::HUGE), HandMade::INT64])];
        yield 'count of schema elements' => [
            static fn() => HandMade::withSchema([], [2 => Thrift::list($one, self::HUGE)]),
        ];
        yield 'count of row groups' => [static fn() => HandMade::withSchema($one, [4 => Thrift::list([], self::HUGE)])];
        yield 'count of row groups, in a long footer' => [
            static fn() => HandMade::withSchema($one, [
                4 => Thrift::list([], 30_000_000),
                6 => str_repeat("\0", 30_000_000),
            ]),
        ];
        yield 'count of properties' => [static fn() => HandMade::withSchema($one, [5 => Thrift::list([], self::HUGE)])];
        yield 'unknown field nested deep' => [
            static fn() => HandMade::withSchema($one, [15 => Thrift::raw(12, str_repeat("\x1c", 500_000))]),
        ];
        yield 'unknown field with many booleans' => [
            static fn() => HandMade::withSchema($one, [
                15 => Thrift::list(array_fill(0, 100, Thrift::raw(9, "\xf1" . Thrift::unsigned(self::HUGE))), 101),
            ]),
        ];
    }

    public static function chunks(): iterable
    {
        $page = HandMade::page(pack('P', 7));
        $index = Thrift::of([1 => Thrift::list([], self::HUGE)])->bytes;
        $at = Thrift::long(4 + strlen($page));
        $location = [1 => Thrift::long(4), 2 => self::HUGE, 3 => Thrift::long(0)];
        $locations = Thrift::of([1 => Thrift::list([$location])])->bytes;

        yield 'count of rows' => [static fn() => HandMade::file($page, rows: 1 << 50)];
        yield 'count of rows that is possible' => [static fn() => HandMade::file($page, rows: 0xffff_ffff)];
        yield 'count of rows and their size' => [
            static fn() => HandMade::file($page, rows: 0xffff_ffff, column: [6 => Thrift::long(PHP_INT_MAX)]),
        ];
        yield 'size of a chunk' => [static fn() => HandMade::file('', column: [7 => Thrift::long(PHP_INT_MAX)])];
        yield 'negative offset' => [static fn() => HandMade::file($page, column: [9 => Thrift::long(-1)])];
        yield 'count of page locations' => [
            static fn() => HandMade::file($page . $index, rows: 9, chunk: [4 => $at, 5 => strlen($index)]),
        ];
        yield 'size in a page location' => [
            static fn() => HandMade::file($page . $locations, rows: 9, chunk: [4 => $at, 5 => strlen($locations)]),
        ];
        yield 'size of an index' => [static fn() => HandMade::file($page, rows: 9, chunk: [4 => $at, 5 => self::HUGE])];
        yield 'width of fixed bytes' => [
            static fn() => HandMade::file($page, [1 => 7, 2 => self::HUGE, 3 => 0, 4 => 'a'], 1000),
        ];
        yield 'width of fixed bytes that are null' => [
            static fn() => HandMade::file(
                HandMade::page(HandMade::levels([[0, 1000]]), 1000),
                [1 => 7, 2 => self::HUGE, 3 => 1, 4 => 'a'],
                1000,
            ),
        ];
    }

    public static function pages(): iterable
    {
        $page = static fn(array $header, array $column = []): Closure => static fn() => HandMade::file(
            HandMade::page(pack('P', 7), header: $header),
            column: $column,
        );
        $text = static fn(string $pages): Closure => static fn() => HandMade::file($pages, HandMade::TEXT);

        foreach (HandMade::CODECS as $name => $codec) {
            yield "unpacked size, {$name}" => [$page([2 => self::HUGE], [4 => $codec])];
        }

        yield 'packed size' => [$page([3 => self::HUGE], [7 => Thrift::long(1 << 40)])];
        yield 'size of statistics' => [$page([9 => Thrift::raw(8, Thrift::unsigned(1 << 40))])];
        yield 'header nested deep' => [$page([15 => Thrift::raw(12, str_repeat("\x1c", 500_000))])];
        yield 'count in a dictionary of integers' => [
            static fn() => HandMade::file(HandMade::dictionary(pack('P', 7), self::HUGE)),
        ];
        yield 'count in a dictionary of text' => [$text(HandMade::dictionary("\1\0\0\0", self::HUGE))];
        yield 'length of text' => [$text(HandMade::page(pack('V', self::HUGE)))];
        yield 'count of delta lengths' => [
            $text(HandMade::page(HandMade::deltas(1 << 36), encoding: HandMade::DELTA_LENGTHS)),
        ];
        yield 'count of delta prefixes' => [
            $text(HandMade::page(HandMade::deltas(1 << 36), encoding: HandMade::DELTA_TEXT)),
        ];
        yield 'count of delta blocks' => [
            static fn() => HandMade::file(
                HandMade::page(HandMade::deltas(2, 1 << 45, 1 << 40) . "\0", 2, HandMade::DELTA),
                rows: 2,
            ),
        ];
        yield 'list page without its levels' => [
            static fn() => HandMade::file(
                HandMade::page(HandMade::levels([]) . HandMade::levels([[1, 9]]) . str_repeat(pack('P', 7), 9), 9),
                HandMade::REPEATED,
                9,
            ),
        ];
        yield 'one list of two billion elements' => [
            static fn() => HandMade::file(
                HandMade::page(HandMade::levels([[0, 1], [1, self::HUGE - 1]])
                    . HandMade::levels([[1, self::HUGE]]), self::HUGE),
                HandMade::REPEATED,
            ),
        ];
    }

    /** Two gigabytes of zeros, in each codec that has no size of its own to check. */
    public static function bombs(): iterable
    {
        yield 'gzip' => ['gzip', static fn() => str_repeat(gzencode(str_repeat("\0", 1 << 20)), 2048)];
        yield 'brotli' => ['brotli', static fn() => file_get_contents(__DIR__ . '/two-gigabytes-of-zeros.br')];

        // Each block is a zero, a copy of it nearly 4 MiB long, and five more.
        $block = "\x1f\0\1\0" . str_repeat("\xff", 16_000) . "\0\x50\0\0\0\0\0";
        $blocks = static fn() => str_repeat(pack('V', strlen($block)) . $block, 512);

        yield 'lz4 frame' => ['hadoop lz4', static fn() => "\x04\x22\x4d\x18\x60\x70\x73{$blocks()}\0\0\0\0"];
    }

    /** @dataProvider bombs */
    #[DataProvider('bombs')]
    public function test_page_is_unpacked_no_further_than_it_claims(string $codec, Closure $packed): void
    {
        $bytes = HandMade::file(HandMade::page($packed(), header: [2 => 8]), column: [4 => HandMade::CODECS[$codec]]);

        self::assertSame('f.parquet: refused | read', $this->outcome($bytes));

        $this->expectExceptionMessage('a page does not unpack to the size that its header gives');
        self::rows($this->path('f.parquet'));
    }

    /**
     * @dataProvider footers
     * @dataProvider chunks
     * @dataProvider pages
     */
    #[DataProvider('footers')]
    #[DataProvider('chunks')]
    #[DataProvider('pages')]
    public function test_false_claim_is_refused(Closure $bytes): void
    {
        self::assertMatchesRegularExpression('/^f\.parquet: refused( \| read)?$/', $this->outcome($bytes()));
    }

    public function test_files_within_the_limits_are_read(): void
    {
        self::assertSame('f.parquet: read', $this->outcome(HandMade::file(HandMade::page(pack('P', 7)))));
        self::assertSame('f.parquet: read', $this->outcome(HandMade::file(HandMade::dictionary(pack('P', 7), 1))));
        self::assertSame('f.parquet: read', $this->outcome(HandMade::nested(60)));
        self::assertSame('f.parquet: read', $this->outcome(HandMade::wide(32_768)));
    }

    private function outcome(string $bytes): string
    {
        return Confined::call([ReadingJob::class, 'read'], [$this->file('f.parquet', $bytes)], [], self::MEGABYTES);
    }
}
