<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\to_output;

final class SpreadsheetsTest extends CSVTestCase
{
    public function test_formulas_become_text(): void
    {
        $formulas = ['=1+1', '+A1', '-2+3', '@SUM(A1)', "\t=1", "\r=1", '  =1', '＝1', "-1\n=2", '=A1&","'];
        $harmless = ['a=b', '-5', '+48', '-1,5', "it's", 'x;=1'];
        $rows = array_map(static fn(string $cell): array => ['=name' => $cell, 'v' => -1.5], [
            ...$formulas,
            ...$harmless,
        ]);

        self::flow()
            ->read(from_array($rows))
            ->write(to_csv($this->path('out.csv'))->forSpreadsheets())
            ->run();

        $written = file_get_contents($this->path('out.csv'));

        self::assertStringStartsWith("\u{FEFF}'=name,v\n'=1+1,-1.5\n", $written);
        self::assertStringEndsWith("\"x;=1\",-1.5\n", $written);
        self::assertSame(
            [...array_map(static fn(string $cell): string => "'{$cell}", $formulas), ...$harmless],
            array_column(self::rows(from_csv($this->path('out.csv'))), "'=name"),
        );
    }

    public function test_every_file_starts_with_one_byte_order_mark(): void
    {
        $loader = to_csv($this->path('out/{part}.csv'), with_header: false)->forSpreadsheets()->withMaxRowsPerFile(2);

        self::flow()->read($this->csv("v\n=1\n=2\n=3\n"))->write($loader)->run();

        self::assertSame(
            ["\u{FEFF}'=1\n'=2\n", "\u{FEFF}'=3\n"],
            array_map(file_get_contents(...), glob($this->path('out/*.csv'))),
        );
    }

    public function test_cells_are_left_alone_by_default(): void
    {
        self::flow()
            ->read($this->csv("v\n=1\n"))
            ->write(to_csv($this->path('out.csv')))
            ->run();

        self::assertStringEqualsFile($this->path('out.csv'), "v\n=1\n");
    }

    public function test_control_characters_of_a_file_do_not_reach_the_terminal(): void
    {
        ob_start();
        self::flow()->read($this->csv("a\e[2Jb\n\"\e[31mx\x07\r\u{9B}\"\n"))->write(to_output(truncate: false))->run();
        $table = ob_get_clean();

        self::assertStringContainsString('[31mx', $table);
        self::assertDoesNotMatchRegularExpression('/[\x00-\x09\x0B-\x1F\x7F]|\xC2\x9B/', $table);
    }
}
