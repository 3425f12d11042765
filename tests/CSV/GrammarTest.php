<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use PHPUnit\Framework\Attributes\DataProvider;
use Random\Engine\Mt19937;
use Random\Randomizer;

final class GrammarTest extends CSVTestCase
{
    public static function bodies(): array
    {
        return [
            'LF' => ["x,y\nz,w\n", [['x', 'y'], ['z', 'w']]],
            'CRLF' => ["x,y\r\nz,w\r\n", [['x', 'y'], ['z', 'w']]],
            'CR' => ["x,y\rz,w\r", [['x', 'y'], ['z', 'w']]],
            'no final line break' => ["x,y\nz,\"w\"", [['x', 'y'], ['z', 'w']]],
            'line breaks in quotes' => ["\"x\r\ny\",\"\r\"\n", [["x\r\ny", "\r"]]],
            'doubled quotes' => ["\"say \"\"hi\"\"\",\"\"\"\"\n", [['say "hi"', '"']]],
            'quotes inside a bare cell' => ["5\" nail,a\"\"b\n", [['5" nail', 'a""b']]],
            'spaces around quotes' => ["  \"x,\"  , \"y\" \n", [['x,', 'y']]],
            'spaces in a bare cell' => [" x , y \n", [[' x ', ' y ']]],
            'backslash before a quote' => ["\"C:\\\",y\n", [['C:\\', 'y']]],
            'blank records' => ["\n,\nx,y\n\r\n,,,\n  \n", [['x', 'y']]],
            'quoted empty cell' => ["\"\",\n", [[null, null]]],
            'surplus empty cells' => ["x,y,,\"\"\n", [['x', 'y']]],
            'bytes that are not UTF-8' => ["caf\xE9,\0\n", [["caf\xE9", "\0"]]],
        ];
    }

    /** @dataProvider bodies */
    #[DataProvider('bodies')]
    public function test_splits_records_wherever_a_read_ends(string $body, array $expected): void
    {
        foreach ([1, 2, 3, 7, 4096] as $readBytes) {
            $source = $this->text("a,b\n{$body}")->withCharactersReadInLine($readBytes);

            self::assertSame($expected, array_map(array_values(...), self::rows($source)));
        }
    }

    public static function faults(): array
    {
        return [
            'too many cells' => ["x,y\nx,y,z\n", ['line 3', 'expected 2 cells', 'found 3']],
            'too few cells' => ["x,y\r\n\r\nx\r\n", ['line 4', 'found 1', 'withMissingColumnsAsNull()']],
            'after a quoted line break' => ["\"x\ny\",z\rx\n", ['line 4']],
            'text after a quote' => ["x,\"y\"z\n", ['line 2', 'column "b"', 'closing quote']],
            'unclosed quote' => ["x,y\nx,\"y\nx,y\n", ['line 3', 'never closed']],
        ];
    }

    /** @dataProvider faults */
    #[DataProvider('faults')]
    public function test_refuses_a_malformed_record_even_if_no_column_needs_it(string $body, array $fragments): void
    {
        $frame = self::flow()->read($this->csv("a,b\n{$body}"));

        self::assertFails(CorruptedRecordException::class, ['data.csv', ...$fragments], $frame->count(...));
    }

    public function test_an_escape_protects_a_quote_only_on_request(): void
    {
        $content = "a,b\n\"x\\\",y\",z\n";

        self::assertSame([['a' => 'x\\",y', 'b' => 'z']], self::rows($this->csv($content)->withEscape('\\')));
        self::assertFails(CorruptedRecordException::class, 'line 2', fn() => self::rows($this->csv($content)));
    }

    public function test_space_as_the_separator_is_not_padding(): void
    {
        $source = $this->csv("a b c\nx  \"y z\"\n")->withSeparator(' ');

        self::assertSame([['a' => 'x', 'b' => null, 'c' => 'y z']], self::rows($source));
    }

    /** @mago-expect lint:no-ini-set(4) */
    public function test_long_cells_do_not_depend_on_the_limits_of_pcre(): void
    {
        $jit = ini_set('pcre.jit', '0');
        $limit = ini_set('pcre.backtrack_limit', '1000');

        try {
            $rows = self::rows($this->csv("long,n\n\"" . str_repeat("a\"\"\n", 300_000) . "\",1\nx,2\n"));
        } finally {
            ini_set('pcre.jit', (string) $jit);
            ini_set('pcre.backtrack_limit', (string) $limit);
        }

        self::assertSame([['long' => str_repeat("a\"\n", 300_000), 'n' => 1], ['long' => 'x', 'n' => 2]], $rows);
    }

    public function test_reads_files_of_any_width(): void
    {
        foreach ([1, 150, 151, 3000] as $width) {
            $row = array_combine(array_map(static fn(int $n) => "column {$n}", range(1, $width)), range(1, $width));
            $content = implode(';', array_keys($row)) . "\n" . implode(';', $row) . "\n";

            self::assertSame([$row], self::rows($this->csv($content)));
        }
    }

    public function test_reads_random_cells_that_fputcsv_wrote(): void
    {
        $random = new Randomizer(new Mt19937(7));
        $pieces = ['a', 'ż', ',', '"', "\n", "\r", ' ', '\\', ';', "'"];
        $cell = static fn() => implode('', array_map(
            static fn() => $pieces[$random->getInt(0, 9)],
            range(0, $random->getInt(0, 6)),
        ));
        $rows = array_map(static fn() => ['a' => $cell(), 'b' => $cell(), 'c' => $cell()], range(1, 8000));
        $file = fopen($this->path('data.csv'), 'w');

        foreach ([['a', 'b', 'c'], ...$rows] as $row) {
            fputcsv($file, $row, escape: '');
        }

        fclose($file);

        self::assertSame($rows, self::rows($this->text(file_get_contents($this->path('data.csv')))));
    }
}
