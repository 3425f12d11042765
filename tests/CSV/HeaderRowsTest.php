<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class HeaderRowsTest extends CSVTestCase
{
    public static function twoRowHeaders(): array
    {
        return [
            'one heading over text' => ["Staff,,\nname,town,job\nIda,Bergen,cook\n"],
            'two headings over text' => ["Person,,Work\nname,town,job\nIda,Bergen,cook\n"],
            'a separator after every line' => ["Person,,Work,\nname,town,job,\nIda,Bergen,cook,\n"],
            'headings padded with spaces' => ["Person, ,Work\nname,town,job\nIda,Bergen,cook\n"],
            'a repeated heading' => ["Person,Person,Work\nname,town,job\nIda,Bergen,cook\n"],
            'blanks as pandas writes them' => ["Person,Unnamed: 1,Work\nname,town,job\nIda,Bergen,cook\n"],
            'no heading over the first column' => [",Work\nname,job\nIda,cook\n"],
            'names that each group repeats' => ["Buyer,,Seller,\nname,town,name,town\nIda,Bergen,Bo,Oslo\n"],
            'numbered names' => ["Who,Where,\nname,line1,line2\nIda,1 Elm Way,Flat 2\n"],
            'usual names under a full row' => ["Person,Work\nname,job\nIda,cook\n"],
            'a heading over every column' => ["Goods,Money\nname,price\ntea,1.5\nrye,2\noat,3\n"],
            'over decimal commas' => ["Goods;Money\nname;price\ntea;1,5\nrye;2,5\noat;3\n"],
            'over regional dates' => ["Who;;When\nname;town;born\nIda;Bergen;01.02.1990\n"],
        ];
    }

    /** @dataProvider twoRowHeaders */
    #[DataProvider('twoRowHeaders')]
    public function test_a_second_row_of_names_needs_a_choice(string $content): void
    {
        self::assertFails(
            CorruptedRecordException::class,
            ['line 1', '"name, ', 'withSkipRows()'],
            fn() => self::rows($this->csv($content)),
        );
        self::assertSame('name', array_key_first(self::types($this->csv($content)->withSkipRows(1))));
        self::assertSame('name', current(self::rows($this->csv($content)->withSkipRows(0))[0]));
    }

    public static function unusualNames(): array
    {
        return [
            'two repeated headings' => ["Wer;Wer;Wo;Wo\nVorname;Nachname;Ort;Land\nIda;Berg;Kiel;Holstein\n", 1],
            'names in lower case' => ["Wer;Wer;Wo\nvorname;nachname;ort\nIda;Berg;Kiel\n", 1],
            'over codes' => ["Wer;Wo\nPost;Raum\na@x.test;B1\nb@x.test;B2\nc@x.test;C1\n", 1],
            'a cell merged downwards' => ["Nr;Wer;;Wo\n;Vorname;Alter;Ort\n1;Ida;30;Kiel\n", 1],
            'three rows' => ["Alle;;\nWer;;Wo\nvorname;nachname;ort\nIda;Berg;Kiel\n", 2],
        ];
    }

    /** @dataProvider unusualNames */
    #[DataProvider('unusualNames')]
    public function test_names_in_any_language_can_show_by_their_form(string $content, int $above): void
    {
        self::assertFails(
            CorruptedRecordException::class,
            ['line 1', str_replace(';', ', ', explode("\n", $content)[$above]), 'withSkipRows()'],
            fn() => self::rows($this->csv($content)),
        );
    }

    public static function oneRowHeaders(): array
    {
        return [
            'a missing value' => ["name,v\ntea,n/a\nrye,2\noat,3\nfig,4\n"],
            'a spreadsheet error' => ["name,v\ntea,#DIV/0!\nrye,2\noat,3\nfig,4\n"],
            'a code' => ["name,v\ntea,A7\nrye,2\noat,3\nfig,4\n"],
            'a value that comes again' => ["name,v\ntea,free\ntea,2\noat,3\nfig,4\n"],
            'a blank name over numbers' => ["name,,v\ntea,1,a\nrye,2,b\noat,3,c\nfig,4,d\n"],
            'a blank name over repeated text' => ["name,,v\ntea,x,a\nrye,x,b\noat,y,c\nfig,y,d\n"],
            'a blank name between usual ones' => [
                "name,,city\ntea,green,Pune\nrye,dark,Oslo\noat,pale,Cork\nfig,red,Bari\n",
            ],
            'a repeated name' => ["name,tag,tag\ntea,hot,wet\nrye,dark,dry\noat,pale,raw\nfig,red,ripe\n"],
            'names as values' => ["name,v\ntea,title\nrye,city\noat,date\nfig,price\n"],
            'a careless first record' => [
                "name,v,w\ntea,pune,india\nrye,Oslo,Norway\noat,Cork,Ireland\nfig,Bari,Italy\n",
            ],
            'a title over text' => ["Crops\nname;town\ntea;Pune\nrye;Oslo\noat;Cork\nfig;Bari\n"],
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
