<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\RuntimeException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\from_array;
use function Flow\Floe\DSL\to_floe;

final class DetectionOfFormatsTest extends CSVTestCase
{
    public static function otherFormats(): array
    {
        return [
            ["<?xml version=\"1.0\"?>\n<boats>\n<boat/>\n</boats>\n", ['XML', 'from_xml()']],
            ["\u{FEFF}\n<boats>\n  <boat name=\"Tern\"/>\n</boats>\n", ['XML']],
            ['<boat>Tern</boat>', ['XML']],
            ["<!DOCTYPE html>\n<title>Sign in</title>\n", ['HTML']],
            ["<table border=1><tr><td>a,b</td></tr></table>\n", ['HTML']],
            ["[\n  {\"boat\": \"Tern\"}\n]\n", ['JSON', 'from_json()']],
            ["{\"a\":1,\"b\":2}\n{\"a\":3,\"b\":4}\n", ['JSON', 'from_json_lines()']],
            ['[[1,2],[3,4]]', ['JSON']],
            ['[]', ['JSON']],
            ["PK\3\4", ['workbook', 'from_excel()']],
            ["\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", ['workbook']],
            ["PAR1\x15\x04", ['from_parquet()']],
            ["%PDF-1.7\n", ['PDF']],
            ["i\0d\0,\0n\0\n\0", ['NUL', 'withEncoding(']],
        ];
    }

    /** @dataProvider otherFormats */
    #[DataProvider('otherFormats')]
    public function test_says_what_a_file_is_that_is_not_csv(string $content, array $fragments): void
    {
        foreach ([$this->csv($content), $this->csv($content)->withSeparator(';')] as $source) {
            self::assertFails(RuntimeException::class, ['data.csv', ...$fragments], static fn() => self::rows($source));
        }
    }

    public function test_knows_a_floe_file(): void
    {
        self::flow()
            ->read(from_array([['n' => 1]]))
            ->write(to_floe($this->path('a.floe')))
            ->run();

        self::assertFails(RuntimeException::class, 'from_floe()', fn() => self::rows(from_csv($this->path('a.floe'))));
    }

    public function test_brackets_in_names_make_no_other_format(): void
    {
        foreach ([
            ['<TICKER>',   '<DATE>'],
            ['[Order ID]', '[Day]'],
            ['{id}',       'b'],
            ['<5',         '<10'],
            ['<body>',     'b'],
        ] as $names) {
            foreach ([',', "\t"] as $separator) {
                $source = $this->csv(implode($separator, $names) . "\nx{$separator}y\n");

                self::assertSame([array_combine($names, ['x', 'y'])], self::rows($source));
            }
        }
    }

    public function test_markup_can_be_read_as_cells_on_request(): void
    {
        self::assertSame([['<a/>' => '<b/>']], self::rows($this->csv("<a/>\n<b/>\n")->withSkipRows(0)));
        self::assertSame([['e00' => '<a/>']], self::rows($this->csv("<a/>\n")->withHeader(false)));
    }
}
