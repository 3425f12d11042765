<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class RegionalOutputTest extends CSVTestCase
{
    public function test_floats_and_decimals_get_a_comma_and_read_back(): void
    {
        $schema = schema(
            float_schema('f', nullable: true),
            decimal_schema('d', 8, 3),
            int_schema('n'),
            str_schema('s'),
        );
        $rows = [
            ['f' => -1.5, 'd' => '1.234', 'n' => 1000, 's' => '1.5'],
            ['f' => 1.0e+25, 'd' => '-0.050', 'n' => 2, 's' => 'a.b'],
            ['f' => null, 'd' => '7.000', 'n' => 3, 's' => 'c'],
        ];

        foreach ([
            ';' => "f;d;n;s\n-1,5;1,234;1000;1.5\n1,0e+25;-0,050;2;a.b\n;7,000;3;c\n",
            ',' => "f,d,n,s\n\"-1,5\",\"1,234\",1000,1.5\n\"1,0e+25\",\"-0,050\",2,a.b\n,\"7,000\",3,c\n",
        ] as $separator => $text) {
            $path = $this->path(ord($separator) . '.csv');
            self::flow()
                ->read(from_array($rows, $schema))
                ->write(to_csv($path)->withSeparator($separator)->withDecimalSeparator(','))
                ->run();

            self::assertSame($text, file_get_contents($path));
            self::assertSame(
                $rows,
                self::flow()->read(from_csv($path, schema: $schema)->withDecimalSeparator(','))->toArray(),
            );
        }

        self::assertFails(
            InvalidArgumentException::class,
            '"." or ","',
            static fn() => to_csv('a.csv')->withDecimalSeparator(';'),
        );
    }

    public static function encodings(): iterable
    {
        yield ['windows-1252', 'Straße 5 €', "Stra\xDFe 5 \x80", ''];
        yield ['latin2', 'żółć', "\xBF\xF3\xB3\xE6", ''];
        yield ['Windows-1250', 'źdźbło', "\x9Fd\x9Fb\xB3o", ''];
        yield ['cp1257', 'Rīga', "R\xEEga", ''];
        yield ['CP850', 'Köln', "K\x94ln", ''];
        yield ['SJIS', '表示', "\x95\x5C\x8E\xA6", ''];
        yield ['ISO-2022-JP', '日本', "\e\$BF|K\\\e(B", ''];
        yield ['UTF-8', 'é', 'é', ''];
        yield ['UTF-16', 'é😀', "\xE9\0\x3D\xD8\0\xDE", "\xFF\xFE"];
        yield ['UTF-16BE', 'é😀', "\0\xE9\xD8\x3D\xDE\0", ''];
        yield ['UTF-32', 'é', "\xE9\0\0\0", "\xFF\xFE\0\0"];
    }

    /** @dataProvider encodings */
    #[DataProvider('encodings')]
    public function test_every_file_is_in_the_encoding_and_reads_back(
        string $encoding,
        string $text,
        string $bytes,
        string $mark,
    ): void {
        $rows = array_map(
            static fn(int $n) => [
                'n' => $n,
                $text => $n === 2 ? "{$text}\n\"x\"" : $text,
                'part' => $n < 5 ? 'a' : 'b',
            ],
            range(1, 7),
        );
        self::flow()
            ->read(from_array($rows))
            ->write(to_csv($this->path('out/{part}.csv'))->withEncoding($encoding)->withMaxRowsPerFile(3))
            ->run();
        $files = array_map(file_get_contents(...), glob($this->path('out/*.csv')));

        self::assertSame([4, 4, 2], array_map(static fn(string $file) => substr_count($file, $bytes), $files));
        self::assertSame(
            [$mark, $mark, $mark],
            array_map(static fn(string $file) => strstr($file, $encoding === 'UTF-16BE' ? "\0n" : 'n', true), $files),
        );
        self::assertSame(
            $rows,
            self::flow()
                ->read(from_csv($this->path('out/*.csv'))->withEncoding($encoding))
                ->toArray(),
        );
    }

    public function test_only_unicode_gets_a_mark_for_spreadsheets(): void
    {
        foreach ([
            'ISO-8859-1' => "a\n\xE9\n",
            'UTF-8' => "\u{FEFF}a\né\n",
            'UTF-16LE' => "\xFF\xFEa\0\n\0\xE9\0\n\0",
        ] as $encoding => $text) {
            $stream = fopen('php://memory', 'w+');
            self::flow()
                ->read(from_array([['a' => 'é']]))
                ->write(to_csv($stream)->withEncoding($encoding)->forSpreadsheets())
                ->run();

            self::assertSame($text, stream_get_contents($stream, offset: 0));
        }
    }

    public function test_a_character_that_the_encoding_lacks_is_named_with_its_row_and_column(): void
    {
        $rows = array_map(
            static fn(int $n) => ['key' => ($n % 3) . 'ł', 'name' => 'x', 'city' => 'Köln'],
            range(0, 99),
        );
        [$rows[71]['city'], $rows[80]['name']] = ['Łódź', 'ł'];
        $write = fn(array $rows, string $encoding) => data_frame(self::config()->morselRows(16))
            ->read(from_array($rows)->withBatchSize(30))
            ->write(to_csv($this->path('out/a.csv'))->withEncoding($encoding)->partitionBy('key'))->run(...);

        self::assertFails(
            RuntimeException::class,
            ['column "city", row 71', 'as Windows-1252', '"Ł" (U+0141)'],
            $write($rows, 'cp1252'),
        );
        self::assertFails(RuntimeException::class, ['column "city", row 0', '"ö"'], $write($rows, 'ASCII'));
        self::assertFails(
            RuntimeException::class,
            ['column "city", row 0', '"ñ"'],
            $write([['key' => 'a', 'city' => 'Coruña']], 'Windows-1250'),
        );
        // mbstring would write the byte of a backslash for it.
        self::assertFails(RuntimeException::class, ['row 0', '"¥"'], $write([['key' => 'a', 'price' => '¥5']], 'SJIS'));

        foreach (['UTF-8', 'UTF-16', 'ISO-8859-1'] as $encoding) {
            self::assertFails(
                RuntimeException::class,
                ['column "a", row 0', 'not valid UTF-8'],
                $write([['key' => 'a', 'a' => "\xE9"]], $encoding),
            );
        }

        self::assertFails(
            InvalidArgumentException::class,
            ['the name of column', '"ł"'],
            $write([['key' => 'a', 'zł' => 1]], 'ISO-8859-1'),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'klingon',
            static fn() => to_csv('a.csv')->withEncoding('klingon'),
        );
        self::assertSame([], glob($this->path('out/*')));
    }

    public function test_a_result_with_no_rows_has_its_header_in_the_encoding(): void
    {
        self::flow()
            ->read(from_array([['é' => 1]]))
            ->limit(0)
            ->write(to_csv($this->path('a.csv'))->withEncoding('latin1'))
            ->run();

        self::assertSame("\xE9\n", file_get_contents($this->path('a.csv')));
    }
}
