<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use PHPUnit\Framework\Attributes\DataProvider;

/** Notes and totals under a table. */
final class TableEndTest extends LayoutTestCase
{
    private const TABLE = "crop,sacks,kg\nrye,3,20.5\noats,9,61.25\nspelt,4,30.0\n";
    private const ROWS = [
        ['crop' => 'rye', 'sacks' => 3, 'kg' => 20.5],
        ['crop' => 'oats', 'sacks' => 9, 'kg' => 61.25],
        ['crop' => 'spelt', 'sacks' => 4, 'kg' => 30.0],
    ];

    public static function notes(): array
    {
        return [
            ["\nSource: the mill\n"],
            ["\nAll weights are net of the sack\nConfidential"],
            [",,\nSource: the mill,,\n,,\n* estimated,,\n,,\n"],
            ["\nSource: mill, farm, market, guess\n"],
            ["\n\"Note: dry, cleaned\"\n"],
            ["\nExported today\n"],
            ["# end of export\n"],
            ["(3 rows)\n"],
            ["```\n"],
        ];
    }

    /** @dataProvider notes */
    #[DataProvider('notes')]
    public function test_notes_are_skipped(string $notes): void
    {
        $this->assertReads(self::ROWS, self::TABLE . $notes);
    }

    public static function doubts(): array
    {
        return [
            ["Total,16,111.75\n",                           5, 'Total',        1],
            ["\nSUMME:,,111.8\n",                           6, 'SUMME',        1],
            ["Grand total,16,111.75\n\nSource: the mill\n", 5, 'Grand total',  2],
            [",,111.75\n",                                  5, '111.75',       1],
            ["Yhteensä,16,111.75\n",                        5, 'Yhteensä',     1],
            ["ИТОГО,17,\n",                                 5, 'ИТОГО',        1],
            ["All crops,16,\n",                             5, 'All crops',    1],
            ["Net total,16,\n",                             5, 'Net total',    1],
            ["Source: the mill,,\n",                        5, 'Source',       1],
            ["\nSource: the mill,2023,2024\n",              6, 'Source',       1],
            [",,\nConfidential,,\n",                        6, 'Confidential', 1],
            ["\nFatal error: out of memory\n",              6, 'Fatal error',  1],
        ];
    }

    /** @dataProvider doubts */
    #[DataProvider('doubts')]
    public function test_a_last_line_that_may_be_a_row_needs_a_choice(
        string $end,
        int $line,
        string $text,
        int $count,
    ): void {
        $this->assertRefused(["line {$line}:", $text, "withSkipFooter({$count})"], self::TABLE . $end);
        $this->assertReads(
            self::ROWS,
            self::TABLE . $end,
            static fn(CSVExtractor $csv) => $csv->withSkipFooter($count),
        );
    }

    public function test_totals_in_other_places_need_a_choice(): void
    {
        $this->assertRefused(['line 5:', 'withSkipFooter(2)'], self::TABLE . "Sum,16,111.75\nMean,5.3,37.25\n");
        $this->assertRefused(['line 4:', 'All'], "id,crop,kg\n1,rye,4\n2,oats,5\nAll,,9\n");
        $this->assertRefused(['line 5:', 'Subtotal'], "crop,kg\nrye,4\nSubtotal,4\noats,5\nSubtotal,5\n");
        $this->assertRefused(['line 4:', 'Total: 9'], "kg\n4\n5\nTotal: 9\n");
        $this->assertRefused(['line 2:', 'withSkipRowsAfterHeader(1)'], "crop,kg\nTotal,9\nrye,4\noats,5\n");
    }

    public function test_a_closing_balance_needs_a_choice(): void
    {
        $this->assertRefused(
            ['line 5:', 'Opening', 'withSkipFooter(2)'],
            "day;sum\n2024-05-02;7\n2024-05-03;9\n\nOpening;100\nClosing;116\n",
        );
    }

    public function test_a_fence_closes_one_column_that_a_fence_opens(): void
    {
        $this->assertReads([['crop' => 'rye']], "```csv\ncrop\nrye\n```\n");
    }

    public function test_every_line_can_be_kept(): void
    {
        $this->assertReads(
            [...self::ROWS, ['crop' => 'Total', 'sacks' => 16, 'kg' => 111.75]],
            self::TABLE . "Total,16,111.75\n",
            static fn(CSVExtractor $csv) => $csv->withSkipFooter(0),
        );
        $this->assertReads([], self::TABLE, static fn(CSVExtractor $csv) => $csv->withSkipFooter(9));
    }

    public static function lastRows(): array
    {
        return [
            'sums by chance' => ["k,n,m\na,1,10\nb,2,20\nc,3,30\n", 3],
            'one sum by chance' => ["k,n\na,1\nb,2\nc,3\nd,6\n", 4],
            'a title' => ["film,year\nAlien,1979\nTotal Recall,1990\n", 2],
            'a category' => ["group,n\nMen,1\nTotal,3\nMen,2\nTotal,5\n", 4],
            'the only row' => ["k,n\nTotal,3\n", 1],
            'no numbers' => ["k,v\nplan,a\nTotal,b\n", 2],
            'gaps' => ["name,n\nAnn Lee,1\nBo van der Berg,\n", 2],
            'a colon' => ["subject,n\nHello,1\nRe: Hello,2\n", 2],
            'a blank line above' => ["k,n\na,1\nb,2\n\nc,3\n", 3],
            'notes inside a cell' => ["k,v\na,b\nc,\"x\n\nSource: y\nTotal,3\"\n", 2],
            'sentences' => ["v\nIt was a dark night\n\nNote: it also rained\n", 3],
        ];
    }

    /** @dataProvider lastRows */
    #[DataProvider('lastRows')]
    public function test_a_last_row_is_kept(string $content, int $rows): void
    {
        self::assertCount($rows, self::rows($this->csv($content)));
    }

    public function test_a_record_that_was_cut_off_is_no_note(): void
    {
        $this->assertRefused(['line 5:', 'found 1', 'withSkipFooter()'], self::TABLE . 'winter wheat of the north');
        $this->assertRefused(['line 6:', 'found 2'], self::TABLE . "\nbarley,5");
    }

    public function test_the_end_of_a_long_file_is_found(): void
    {
        $table = "crop,sacks\n" . str_repeat("winter wheat of the north,2\n", 3000);
        $rows = array_fill(0, 3000, ['crop' => 'winter wheat of the north', 'sacks' => 2]);

        $this->assertReads($rows, "{$table}\nSource: the mill\n" . str_repeat(",\n", 7000));
        $this->assertReads($rows, "{$table}Total,6000\n", static fn(CSVExtractor $csv) => $csv->withSkipFooter(1));
        $this->assertRefused(['line 3002:', 'Total'], "{$table}Total,6000\n");
        $this->assertRefused(['line 3002:', 'totals'], "{$table},6000\n");
    }

    public function test_a_note_under_one_column_of_numbers_is_skipped(): void
    {
        $this->assertReads([['kg' => 4], ['kg' => 5]], "kg\n4\n5\n\nSource: the mill\n");
    }
}
