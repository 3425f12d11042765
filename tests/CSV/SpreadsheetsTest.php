<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Adapter\CSV\IO\Loader\CSVLoader;
use Random\Engine\Mt19937;
use Random\Randomizer;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\to_output;

final class SpreadsheetsTest extends CSVTestCase
{
    private const FORMULAS = [
        '=2*3',
        '+A1',
        '-2+3',
        '-B2*4',
        '@MAX(B1)',
        "\t=1",
        "\r=1",
        '  =1',
        '＝1',
        '＠x',
        "-1\n=2",
        '=A1&","',
        "- calc|'x'!B2",
        '- Sheet2!A1',
        '+ NOW ()',
        "'=3",
        "''+A1",
    ];

    private const HARMLESS = [
        'a=b',
        '-7',
        '+48',
        '-1,5',
        '-2.5e+10',
        '-$4.20',
        '-12 °C',
        '+1 (555) 010-9999',
        '@ada_l thanks!',
        '- milk, eggs',
        '-',
        '---',
        "it's",
        "'twas",
        "'-7",
        "'",
        "\tindented",
    ];

    public function test_formulas_get_an_apostrophe_that_the_reader_takes_off(): void
    {
        $this->write(to_csv($this->path('out.csv')));
        $disarmed = [...array_map(static fn(string $cell): string => "'{$cell}", self::FORMULAS), ...self::HARMLESS];

        self::assertSame(["'=name", ...$disarmed], $this->firstCells());
        self::assertSame($disarmed, array_column(self::rows(from_csv($this->path('out.csv'))->verbatim()), "'=name"));
        self::assertSame(
            [...self::FORMULAS, ...self::HARMLESS],
            array_column(self::rows(from_csv($this->path('out.csv'))), '=name'),
        );
    }

    public function test_a_verbatim_writer_leaves_formulas_alone(): void
    {
        $this->write(to_csv($this->path('out.csv'))->verbatim());

        self::assertSame(['=name', ...self::FORMULAS, ...self::HARMLESS], $this->firstCells());
    }

    public function test_any_text_survives_the_round_trip_and_both_writers_agree(): void
    {
        $random = new Randomizer(new Mt19937(5));
        $pieces = [
            "'",
            '=',
            '+',
            '-',
            '@',
            ' ',
            "\t",
            "\n",
            '(',
            '!',
            '|',
            '*',
            '$',
            'e',
            'A',
            '1',
            '.',
            '"',
            ',',
            '－',
        ];
        $rows = [];

        for ($n = 0; $n < 3000; $n++) {
            $cell = '';

            for ($length = $random->getInt(0, 6); $length > 0; $length--) {
                $cell .= $pieces[$random->getInt(0, count($pieces) - 1)];
            }

            $rows[] = ['n' => $n, 'v' => $cell];
        }

        // Only the PHP writer has an escape character, and no cell holds this one.
        self::flow()
            ->read(from_array($rows))
            ->write(to_csv($this->path('a.csv')))
            ->write(to_csv($this->path('b.csv'), escape: '~'))
            ->run();

        self::assertFileEquals($this->path('b.csv'), $this->path('a.csv'));
        self::assertSame($rows, self::rows(from_csv($this->path('a.csv'))));
    }

    public function test_a_file_for_spreadsheets_quotes_their_separators_too(): void
    {
        $rows = [['v' => 'x;=1', 'n' => -1.5], ['v' => 'a-long-cell-with;one', 'n' => 2.0]];
        self::flow()
            ->read(from_array($rows))
            ->write(to_csv($this->path('out.csv'))->forSpreadsheets())
            ->run();

        self::assertStringEqualsFile(
            $this->path('out.csv'),
            "\u{FEFF}v,n\n\"x;=1\",-1.5\n\"a-long-cell-with;one\",2.0\n",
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

    public function test_control_characters_of_a_file_do_not_reach_the_terminal(): void
    {
        ob_start();
        self::flow()->read($this->csv("a\e[2Jb\n\"\e[31mx\x07\r\u{9B}\"\n"))->write(to_output(truncate: false))->run();
        $table = ob_get_clean();

        self::assertStringContainsString('[31mx', $table);
        self::assertDoesNotMatchRegularExpression('/[\x00-\x09\x0B-\x1F\x7F]|\xC2\x9B/', $table);
    }

    private function write(CSVLoader $loader): void
    {
        $rows = array_map(static fn(string $cell): array => ['=name' => $cell, 'v' => -1.5], [
            ...self::FORMULAS,
            ...self::HARMLESS,
        ]);

        self::flow()->read(from_array($rows))->write($loader)->run();
    }

    private function firstCells(): array
    {
        $file = fopen($this->path('out.csv'), 'r');
        $cells = [];

        while (($record = fgetcsv($file, escape: '')) !== false) {
            $cells[] = $record[0];
        }

        return $cells;
    }
}
