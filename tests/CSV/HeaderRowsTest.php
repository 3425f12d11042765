<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class HeaderRowsTest extends LayoutTestCase
{
    private const TABLE = "day;payee;sum\n2024-05-02;Baker;-4,50\n2024-05-03;Mill;120,25\n";

    public static function preambles(): array
    {
        $pairs = implode('', array_map(static fn(int $n): string => "Field {$n};value {$n}\n", range(1, 20)));

        return [
            'a title' => ["Statement\n"],
            'a title with a comma' => ["Statement, May\n\n"],
            'labels and values' => ["Account;77\nOwner;Ida Berg\nBalance;1.020,75\n\n"],
            'with no blank line' => ["Account;77\nOwner;Ida Berg\n"],
            'padded by a spreadsheet' => ["Owner;Ida Berg;\nAccount;77;\n;;\n"],
            'in quotes' => ["\"Owner:\";\"Ida Berg\";\n\n\"From:\";\"01.05.2024\";\n\"\"\n"],
            'wider than the table' => ["Turnover;Giro;As of;03.05.2024\n\n"],
            'a title over labels' => ["Statement\nOwner;Ida Berg\nAccount;77\nBranch;4\n\n"],
            'a period' => ["Owner;Ida Berg\nFrom;01.05.2024\nTo;31.05.2024\n\n"],
            'amounts under an account' => ["Account;NO93860111\nOpening;7,50\nClosing;123,25\n\n"],
            'many labels' => ["{$pairs}\n"],
            'comments' => ["# The \"daily; file\n#\n# day; payee; sum\n"],
            'a long block of them' => [str_repeat('# ' . str_repeat('-', 70) . "\n", 200)],
            'comments with no space' => ["#Version: 2\n#Made: Monday\n"],
            'a Markdown fence' => ["```csv\n"],
        ];
    }

    /** @dataProvider preambles */
    #[DataProvider('preambles')]
    public function test_lines_above_the_table_are_skipped(string $preamble): void
    {
        $rows = self::rows($this->csv(self::TABLE));

        self::assertSame([-4.5, 120.25], array_column($rows, 'sum'));
        $this->assertReads($rows, $preamble . self::TABLE);
    }

    public static function headers(): array
    {
        return [
            'a padded title over text' => ["Staff,,\nname,town,job\nIda,Bergen,cook\n", 'name,town,job', 1],
            'a comment as wide as text' => ["# Made today, by hand\nname,town\nIda,Bergen\n", 'name,town', 1],
            'a comment over one column' => ["# Made today\nname\nIda\n", 'name', 1],
            'labels as wide as the table' => ["Account,77\nOwner,Ida\n\nname,kg\ntea,1\n", 'name,kg', 1],
            'few headings' => ["Goods,,Size,\nname,town,kg,cm\ntea,Pune,1,2\n", 'name,town,kg,cm', 1],
            'a title over years' => ["Yield\nname,2020,2021\ntea,1,2\n", 'name,2020,2021', 1],
            'labels over no rows' => ["Account;77\nOwner;Ida\n\nday;payee;sum\n", 'day,payee,sum', 0],
            'a title over no rows' => ["Staff\n\nname;town;job\n", 'name,town,job', 0],
            'a number sign' => ["# of sacks,name\n4,tea\n", '# of sacks,name', 1],
            'a number sign alone' => ["#,name\n#1,tea\n#2,rye\n", '#,name', 2],
            'a number sign over text' => ["#\nA1\nB2\n", '#', 2],
            'years' => ["name,2019,2020\ntea,7,8\n", 'name,2019,2020', 1],
            'one year' => ["name,2020\ntea,7\n", 'name,2020', 1],
            'months' => ["name,1,2,3\ntea,7,8,5\n", 'name,1,2,3', 1],
            'positions' => ["0,1\n7,8\n", '0,1', 1],
            'dates over numbers' => ["name,2024-05-01\ntea,7\n", 'name,2024-05-01', 1],
            'quoted numbers' => ["name,\"38\",\"44\"\ntea,7,8\n", 'name,38,44', 1],
            'a quoted number beside a year' => ["2020,\"38\"\n7,8\n", '2020,38', 1],
            'a number beside a name' => ["id,38\n1,7\n", 'id,38', 1],
        ];
    }

    /** @dataProvider headers */
    #[DataProvider('headers')]
    public function test_finds_the_header(string $content, string $names, int $rows): void
    {
        $source = $this->csv($content);

        self::assertSame([$names, $rows], [implode(',', array_keys(self::types($source))), count(self::rows($source))]);
    }

    public static function twoHeaders(): array
    {
        return [
            'two headings over text' => ["Person,,Work\nname,town,job\nIda,Bergen,cook\n"],
            'a separator after every line' => ["Person,,Work,\nname,town,job,\nIda,Bergen,cook,\n"],
            'headings padded with spaces' => ["Person, ,Work\nname,town,job\nIda,Bergen,cook\n"],
            'a repeated heading' => ["Person,Person,Work\nname,town,job\nIda,Bergen,cook\n"],
            'blanks as pandas writes them' => ["Person,Unnamed: 1,Work\nname,town,job\nIda,Bergen,cook\n"],
            'no heading over the first column' => [",Stock\nname,kg\ntea,4\n"],
            'names that each group repeats' => ["Buyer,,Seller,\nname,town,name,town\nIda,Bergen,Bo,Oslo\n"],
            'numbered names' => ["Who,Where,\nname,line1,line2\nIda,1 Elm Way,Flat 2\n"],
            'a heading over every column' => ["Goods;Money;Size\nname;price;kg\ntea;1,5;1\nrye;2;4\n"],
            'over regional dates' => ["Who;;When\nname;town;born\nIda;Bergen;01.02.1990\n"],
            'a title right over text' => ["Crops\nname;town\ntea;Pune\nrye;Oslo\n"],
        ];
    }

    /** @dataProvider twoHeaders */
    #[DataProvider('twoHeaders')]
    public function test_a_second_row_of_names_needs_a_choice(string $content): void
    {
        $this->assertRefused(['"name, ', 'withSkipRows()'], $content);
        self::assertSame('name', array_key_first(self::types($this->csv($content)->withSkipRows(1))));
        self::assertStringStartsWith('name', current(self::rows($this->csv($content)->withSkipRows(0))[0]));
    }

    public static function doubts(): array
    {
        return [
            'two repeated headings' => [
                "Wer;Wer;Wo;Wo\nVorname;Nachname;Ort;Land\nIda;Berg;Kiel;Holstein\n",
                'Vorname',
            ],
            'a cell merged downwards' => ["Nr;Wer;;Wo\n;Vorname;Alter;Ort\n1;Ida;30;Kiel\n", 'Vorname'],
            'three rows' => ["Alle;;\nWer;;Wo\nvorname;nachname;ort\nIda;Berg;Kiel\n", 'vorname'],
            'a title as wide as the table' => ["Stock, May\n\nname,kg\ntea,4\n", 'name, kg'],
            'a title over one column' => ["Our staff\n\nname\nIda\n", 'name'],
            'a second table' => ["name,kg\ntea,1\nrye,2\n\nshop,n,m\nA,1,2\nB,3,4\n", 'shop, n, m'],
        ];
    }

    /** @dataProvider doubts */
    #[DataProvider('doubts')]
    public function test_other_rivals_are_named(string $content, string $rival): void
    {
        $this->assertRefused([$rival, 'withSkipRows()'], $content);
    }

    public static function units(): array
    {
        return [[',m,kg'], ['name,m,kg'], [',,kg'], ['-,[m],'], [',-,-'], ['----,---,---']];
    }

    /** @dataProvider units */
    #[DataProvider('units')]
    public function test_a_row_of_units_needs_a_choice(string $units): void
    {
        $content = "tree,height,mass\n{$units}\nash,21,900\nelm,17,650\n";

        $this->assertRefused(['line 2:', 'units', 'withSkipRowsAfterHeader(1)'], $content);
        $this->assertReads(
            [['tree' => 'ash', 'height' => 21, 'mass' => 900], ['tree' => 'elm', 'height' => 17, 'mass' => 650]],
            $content,
            static fn(CSVExtractor $csv) => $csv->withSkipRowsAfterHeader(1),
        );
        self::assertCount(3, self::rows($this->csv($content)->withSkipRowsAfterHeader(0)));
    }

    public function test_many_lines_under_the_header_can_be_skipped(): void
    {
        $this->assertReads(
            [['n' => 1, 'm' => 2]],
            "n,m\n" . str_repeat("about the table, at some length\n", 500) . "1,2\n",
            static fn(CSVExtractor $csv) => $csv->withSkipRowsAfterHeader(500),
        );
    }

    public static function headerless(): array
    {
        return [
            ["7,2023-06-01,0.5\n8,2023-06-02,1.5\n"],
            ["Ida,34\nBo,27\n"],
            ["Ida,1990\nBo,1985\n"],
            ["2000,4,NA\n1500,5,6\n"],
            ["ida@x.test\nbo@x.test\n"],
            ["\"Ida\";\"1,5\"\n\"Bo\";\"2,5\"\n"],
            ["1,2,3\n4,5,6\n"],
        ];
    }

    /** @dataProvider headerless */
    #[DataProvider('headerless')]
    public function test_a_first_line_of_values_needs_a_choice(string $content): void
    {
        $this->assertRefused(['line 1:', 'withHeader(false)', 'withSkipRows(0)'], $content);
        self::assertCount(2, self::rows($this->csv($content)->withHeader(false)));
        self::assertCount(2, self::rows($this->csv("# Made today\n{$content}")->withHeader(false)));
        self::assertCount(1, self::rows($this->csv($content)->withSkipRows(0)));
    }

    public function test_bare_decimal_commas_get_a_hint(): void
    {
        $this->assertRefused(["withSeparator(';')"], "1,5\n2,25\n");
    }

    public static function oneRowHeaders(): array
    {
        return [
            'a missing value' => ["name,v\ntea,n/a\nrye,2\noat,3\nfig,4\n"],
            'missing values' => ["name,v,w\ntea,n/a,-\nrye,2,1\noat,3,1\nfig,4,1\n"],
            'a spreadsheet error' => ["name,v\ntea,#DIV/0!\nrye,2\noat,3\nfig,4\n"],
            'a code' => ["name,v\ntea,A7\nrye,2\noat,3\nfig,4\n"],
            'a word' => ["name,v\ntea,free\nrye,2\noat,3\nfig,4\n"],
            'the same word twice' => ["name,v,w\ntea,free,free\nrye,2,1\noat,3,1\nfig,4,1\n"],
            'a blank name over numbers' => ["name,,v\ntea,1,a\nrye,2,b\noat,3,c\nfig,4,d\n"],
            'a blank name over repeated text' => ["name,,v\ntea,x,a\nrye,x,b\noat,y,c\nfig,y,d\n"],
            'a repeated name' => ["name,tag,tag\ntea,hot,wet\nrye,dark,dry\noat,hot,raw\nfig,red,ripe\n"],
            'names as values' => ["name,v\ntea,title\nrye,city\noat,date\nfig,price\n"],
            'a careless first record' => [
                "name,v,w\ntea,pune,india\nrye,Oslo,Norway\noat,Cork,Ireland\nfig,Bari,Italy\n",
            ],
            'a blank line under the header' => ["name,v\n\ntea,1\nrye,2\noat,3\nfig,4\n"],
            'a blank line over a word' => ["name,v\ntea,1\nrye,2\n\noat,free\nfig,4\n"],
            'a wide note under text' => ["name,v\ntea,a\nrye,b\noat,c\nfig,d\n\nSource: x, y, z\nNote: u, v, w\n"],
            'an index column' => [",name,v\na,tea,e\nb,rye,f\nc,oat,g\nd,fig,h\n"],
            'comments' => ["# Made on Monday\n# By hand\nname,v\ntea,a\nrye,b\noat,c\nfig,d\n"],
            'a title over decimal commas' => ["Prices\nname;v\ntea;1,5\nrye;2,5\noat;3,5\nfig;4,5\n"],
        ];
    }

    /** @dataProvider oneRowHeaders */
    #[DataProvider('oneRowHeaders')]
    public function test_an_odd_first_record_is_no_header(string $content): void
    {
        $names = array_column(self::rows($this->csv($content)), 'name');

        self::assertSame([4, 'tea'], [count($names), $names[0]]);
    }

    public function test_expected_names_settle_the_header(): void
    {
        $content = "name,v\ntea,free\nrye,2\noat,3\nfig,4\n";
        $this->file('in/a.csv', "name,v\nnut,dear\n");
        $this->file('in/b.csv', $content);

        self::assertSame(['dear', 'free', '2', '3', '4'], self::valuesOf(from_csv($this->path('in'))));
        self::assertSame(
            ['free', '2', '3', '4'],
            self::valuesOf($this->csv($content)->withSchema(schema(str_schema('v')))),
        );
        self::assertSame([null, 2, 3, 4], self::valuesOf($this->csv($content)->withNullValues('free')));
    }

    public function test_declared_columns_are_not_lost_to_a_wrong_header(): void
    {
        $schema = schema(str_schema('id'), str_schema('name', nullable: true));

        self::assertFails(
            CorruptedRecordException::class,
            ['line 1', 'name, town', 'withSkipRows()'],
            fn() => self::rows($this->csv("id,Person,\n,name,town\n1,Ida,Bergen\n")->withSchema($schema)),
        );
        self::assertFails(
            SchemaMismatchException::class,
            ['"Name" where "name" is declared'],
            fn() => self::rows($this->csv("id,Name\n1,Ida\n")->withSchema($schema)),
        );
        self::assertSame(
            [['id' => 'name', 'name' => null]],
            self::rows($this->csv("id\nname\n")->withSchema($schema)->withSkipRows(0)),
        );
    }

    public function test_a_header_without_rows_goes_through_a_pipeline(): void
    {
        $rows = self::flow()
            ->read($this->csv("name;qty\r\n"))
            ->filter(ref('qty')->greaterThan(3))
            ->sortBy(ref('qty'))
            ->write(to_csv($this->path('out.csv')))
            ->fetch();

        self::assertSame([], $rows->toArray());
    }
}
