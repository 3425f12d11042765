<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

/** Padding, separators at the ends of lines, blank lines and headers that come again. */
final class TableBodyTest extends LayoutTestCase
{
    private const ROWS = [['boat' => 'Sea Wolf', 'port' => 'Kiel'], ['boat' => 'Tern', 'port' => 'Le Havre']];

    public static function spellings(): array
    {
        return [
            'a space after each separator' => ["boat, port\nSea Wolf, Kiel\nTern, Le Havre\n"],
            'only in the rows' => ["boat,port\nSea Wolf, Kiel\nTern, Le Havre\n"],
            'typed unevenly' => ["boat; port\nSea Wolf;Kiel\n ; \nTern;   \"Le Havre\"\n"],
            'aligned' => ["boat     | port\nSea Wolf | Kiel    \nTern     | Le Havre\n"],
            'a separator after each line' => ["boat;port;\nSea Wolf;Kiel;\nTern;Le Havre;\n"],
            'several' => ["boat,port,,,\nSea Wolf,Kiel,,,\nTern,Le Havre,,,\n"],
            'only after the header' => ["boat;port;\nSea Wolf;Kiel\nTern;Le Havre\n"],
            'with a space' => ["boat, port, \nSea Wolf, Kiel, \nTern, Le Havre, \n"],
            'in quotes' => ["\"boat\",\"port\",\"\"\n\"Sea Wolf\",\"Kiel\",\"\"\n\"Tern\",\"Le Havre\",\"\"\n"],
            'the header again' => ["boat,port\nSea Wolf,Kiel\nboat,port\nTern,Le Havre\nboat,port"],
            'after a blank line' => ["boat,port\nSea Wolf,Kiel\n\nboat,port\nTern,Le Havre\n"],
            'with its mark' => ["\u{FEFF}boat,port\nSea Wolf,Kiel\n\u{FEFF}boat,port\nTern,Le Havre\n"],
            'double spacing' => ["boat,port\n\nSea Wolf,Kiel\n\nTern,Le Havre\n\n"],
        ];
    }

    /** @dataProvider spellings */
    #[DataProvider('spellings')]
    public function test_reads_as_the_clean_file(string $content): void
    {
        $this->assertReads(self::ROWS, $content);
    }

    public function test_spaces_that_are_no_habit_are_kept(): void
    {
        $this->assertReads([['k' => 'a', 'v' => ' x'], ['k' => 'b', 'v' => 'y ']], "k,v\na, x\nb,y \n");
        $this->assertReads([['k' => 'a', 'v' => ' x '], ['k' => 'b', 'v' => null]], "k, v\na, \" x \"\nb, \n");
    }

    public function test_a_last_column_stays_if_it_has_a_name_or_a_value(): void
    {
        $this->assertReads([['n' => 1, 'v' => null]], "n,v\n1,\n");
        $this->assertReads([['n' => 1, 'e01' => null], ['n' => 2, 'e01' => 'x']], "n,,\n1,,\n2,x,\n");
    }

    public function test_a_late_value_under_a_blank_name_is_not_lost(): void
    {
        $source = $this->csv("n,v,\n" . str_repeat("1,some text,\n", 6000) . "2,b,late\n");

        self::assertSame(['n' => 2, 'v' => 'b', 'e02' => 'late'], self::rows($source)[6000]);
        self::assertSame(['e02' => 'late'], self::rows($source->withSchema(schema(str_schema('e02', true))))[6000]);
    }

    public function test_a_header_that_comes_again_after_the_sample_changes_no_type(): void
    {
        $part = "crate,kg\n" . str_repeat("c,4\n", 700);
        $rows = array_fill(0, 2100, ['crate' => 'c', 'kg' => 4]);

        $this->assertReads(
            $rows,
            $part . $part . $part,
            static fn(CSVExtractor $csv) => $csv->inferSchema(infer_schema()->sampleSize(5)),
        );
        $this->assertReads(
            $rows,
            $part . $part . $part,
            static fn(CSVExtractor $csv) => $csv->withSchema(schema(str_schema('crate'), int_schema('kg'))),
        );
    }

    public function test_a_line_that_is_only_like_the_header_is_a_row(): void
    {
        $this->assertReads(
            [['k' => 'k', 'v' => 'vv'], ['k' => 'k', 'v' => 'v'], ['k' => 'xyzk', 'v' => 'v']],
            "k,v\nk,vv\n\"k\",v\nxyzk,v\n",
        );
        $this->assertReads([['word' => 'ant'], ['word' => 'word']], "word\nant\nword\n");
        $this->assertReads([['kg' => 1], ['kg' => 2], ['kg' => 3]], "kg\n1\n2\nkg\n3\n");
    }

    public static function singleColumns(): array
    {
        return [
            'between rows' => ["v\n7\n\n8\n\n\n9\n", [7, null, 8, null, null, 9]],
            'first' => ["v\n\n7", [null, 7]],
            'not at the end' => ["\nv\n7\n\n\n \n", [7]],
            'nor many at the end' => ["v\n7\n" . str_repeat("\n", 9000), [7]],
            'no rows' => ["v\n\n\n", []],
            'text' => ["v\nash\n\nelm\n", ['ash', null, 'elm']],
            'separators' => ["v,\nash,\n,\nelm,\n,\n", ['ash', null, 'elm']],
            'a line of spaces is no row' => ["v\nash\n  \nelm\n", ['ash', 'elm']],
            'quoted nulls' => ["v\n\"\"\nash\n\"\"\n", [null, 'ash', null]],
            'long' => [
                'v' . str_repeat("\n12345\n", 3000),
                array_slice(array_merge(...array_fill(0, 3000, [null, 12_345])), 1),
            ],
        ];
    }

    /** @dataProvider singleColumns */
    #[DataProvider('singleColumns')]
    public function test_a_blank_line_in_one_column_is_null(string $content, array $values): void
    {
        $this->assertReads(array_map(static fn($value): array => ['v' => $value], $values), $content);
    }

    public function test_empty_quotes_are_text_in_one_column_that_has_blank_lines(): void
    {
        $this->assertReads([['v' => ''], ['v' => null], ['v' => 'ash']], "v\n\"\"\n\nash\n");
        self::assertSame(["a\n\nb", null, 'ash'], self::valuesOf($this->csv("v\n\"a\n\nb\"\n\"\"\nash\n")));
    }

    public function test_a_line_break_that_was_converted_twice_makes_no_nulls(): void
    {
        self::assertSame([7, 8], self::valuesOf($this->csv("v\r\r\n7\r\r\n8\r\r\n")));
    }
}
