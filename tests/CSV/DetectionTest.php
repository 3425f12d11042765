<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Adapter\CSV\IO\Extractor\Detector\Option;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\csv_detect_separator;
use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class DetectionTest extends CSVTestCase
{
    private const ROWS = [['item' => 'nut, large', 'qty' => 4], ['item' => 'bolt', 'qty' => 12]];

    public static function spellings(): array
    {
        return [
            'comma' => ["item,qty\n\"nut, large\",4\nbolt,12\n"],
            'semicolon' => ["item;qty\nnut, large;4\nbolt;12\n"],
            'tab' => ["item\tqty\nnut, large\t4\nbolt\t12\n"],
            'pipe' => ["item|qty\nnut, large|4\nbolt|12\n"],
            'single quotes' => ["item,qty\n'nut, large',4\nbolt,12\n"],
            'single quotes throughout' => ["'item';'qty'\n'nut, large';'4'\n'bolt';'12'\n"],
            'byte order mark' => ["\u{FEFF}\"item\";qty\nnut, large;4\nbolt;12\n"],
            'separator line' => ["sep=^\r\nitem^qty\r\nnut, large^4\r\nbolt^12\r\n"],
            'padded names' => [" item ; qty \nnut, large;4\nbolt;12\n"],
            'blank lines first' => ["\n;\nitem;qty\nnut, large;4\nbolt;12\n"],
            'title' => ["Stock, March\nitem;qty\nnut, large;4\nbolt;12\n"],
            'titles padded by a spreadsheet' => ["Stock;\nMarch;\n;\nitem;qty\nnut, large;4\nbolt;12\n"],
        ];
    }

    /** @dataProvider spellings */
    #[DataProvider('spellings')]
    public function test_finds_the_table(string $content): void
    {
        self::assertSame(self::ROWS, self::rows($this->csv($content)));
    }

    public static function singleColumns(): array
    {
        return [
            [['full name', 'Ann Lee', 'Bo Chen']],
            [['part-no', 'a-1', 'b-2']],
            [['host:port', 'a:80', 'b:443']],
            [['file.name', 'a.txt', 'b.txt']],
            [['tags', 'a;b', 'c;d', 'e|f']],
            [['name', "'t Hooft", "O'Neil", "'quoted'"]],
        ];
    }

    /** @dataProvider singleColumns */
    #[DataProvider('singleColumns')]
    public function test_leaves_a_single_column_whole(array $lines): void
    {
        $expected = array_map(static fn(string $line) => [$lines[0] => $line], array_slice($lines, 1));

        self::assertSame($expected, self::rows($this->csv(implode("\n", $lines))));
    }

    public function test_blank_and_repeated_names_become_unique(): void
    {
        $names = array_keys(self::types($this->csv(",a,a,a_1,,e04,2024\n")));

        self::assertSame(['e00', 'a', 'a_2', 'a_1', 'e04_1', 'e04', 2024], $names);
    }

    public function test_a_header_with_blank_names_is_no_title(): void
    {
        self::assertSame([['id' => 1, 'e01' => 2], ['id' => 3, 'e01' => 4]], self::rows($this->csv("id,\n1,2\n3,4\n")));
    }

    public function test_two_rows_that_could_each_be_the_header_need_a_choice(): void
    {
        $content = "Goods;Stock;\nitem;qty;kg\nbolt;12;1\n";

        self::assertFails(
            CorruptedRecordException::class,
            ['item, qty, kg', 'withSkipRows()'],
            fn() => self::rows($this->csv($content)),
        );
        self::assertSame(
            [['item' => 'bolt', 'qty' => 12, 'kg' => 1]],
            self::rows($this->csv($content)->withSkipRows(1)),
        );
        self::assertSame(['Goods', 'Stock', 'e02'], array_keys(self::types($this->csv($content)->withSkipRows(0))));
    }

    public function test_a_title_above_a_table_of_text_needs_a_blank_line_that_sets_it_apart(): void
    {
        self::assertSame([['a' => 'x', 'b' => 'y']], self::rows($this->csv("Report\n\na;b\nx;y\n")));
        self::assertSame([null, 'a;b', null, 'x;y'], self::valuesOf($this->csv("v\n\na;b\n\nx;y\n")));
    }

    public function test_skips_the_given_number_of_lines(): void
    {
        $content = "\"made by me\n\nitem;qty\nnut, large;4\nbolt;12\n";

        self::assertSame(self::ROWS, self::rows($this->csv($content)->withSkipRows(2)));
        self::assertFails(CorruptedRecordException::class, 'line 1', fn() => self::rows($this->csv($content)));
    }

    public function test_without_a_header_names_come_from_positions_or_from_the_schema(): void
    {
        $source = fn() => $this->csv("nut, large;4\nbolt;12\n")->withHeader(false);

        self::assertSame(['e00' => 'string', 'e01' => 'integer'], self::types($source()));
        self::assertSame(self::ROWS, self::rows($source()->withSchema(schema(str_schema('item'), int_schema('qty')))));
        self::assertSame([['e01' => 4], ['e01' => 12]], self::rows($source()->withSchema(schema(int_schema('e01')))));
    }

    public function test_keeps_the_byte_order_mark_on_request(): void
    {
        self::assertSame([["\u{FEFF}a" => 1]], self::rows($this->csv("\u{FEFF}a\n1\n")->withBOMRemoval(false)));
    }

    public function test_a_header_alone_gives_columns_and_no_rows(): void
    {
        self::assertSame(['a' => 'string', 'b' => 'string'], self::types($this->csv('a;b')));
        self::assertSame([], self::rows($this->csv('a;b')));
    }

    public function test_an_empty_file_has_no_rows(): void
    {
        foreach (['', "\r\n\r\n", "\u{FEFF}", ",,\n", "sep=;\n"] as $content) {
            self::assertSame([], self::types($this->csv($content)));
            self::assertSame([], self::rows($this->csv($content)));
            self::assertSame(0, self::flow()->read($this->csv($content))->count());
            self::assertSame([], self::rows($this->csv($content)->withSchema(schema(int_schema('id')))));
        }
    }

    public function test_reads_through_a_stream_wrapper(): void
    {
        $path = $this->file('data.csv', "n\n" . implode("\n", range(1, 30_000)));

        $this->file('data.csv.gz', gzencode(file_get_contents($path)));

        self::assertSame(range(1, 30_000), array_column(self::rows(from_csv("compress.zlib://{$path}.gz")), 'n'));
    }

    public function test_refuses_an_impossible_dialect(): void
    {
        self::assertFails(
            InvalidArgumentException::class,
            'double quotes',
            static fn() => from_csv('a.csv', separator: '\t'),
        );
        self::assertFails(InvalidArgumentException::class, 'one byte', static fn() => from_csv('a.csv', enclosure: ''));
        self::assertFails(
            InvalidArgumentException::class,
            'differ',
            fn() => self::rows($this->csv('a')->withSeparator('"')),
        );
    }

    public function test_exposes_detection(): void
    {
        $stream = fopen($this->file('a.csv', "a|b\n1|2\n"), 'r');
        $fallback = new Option(':', '"');

        self::assertEquals(new Option('|', '"'), csv_detect_separator($stream));
        self::assertSame(0, ftell($stream));
        self::assertSame($fallback, csv_detect_separator($this->file('b.csv', "a b\n1 2\n"), fallback: $fallback));
    }
}
