<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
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

    public static function oneRowHeaders(): array
    {
        return [
            'a missing value' => ["name,v\ntea,n/a\nrye,2\noat,3\nfig,4\n"],
            'a spreadsheet error' => ["name,v\ntea,#DIV/0!\nrye,2\noat,3\nfig,4\n"],
            'a code' => ["name,v\ntea,A7\nrye,2\noat,3\nfig,4\n"],
            'a value that comes again' => ["name,v\ntea,free\ntea,2\noat,3\nfig,4\n"],
            'a blank name over numbers' => ["name,,v\ntea,1,a\nrye,2,b\noat,3,c\nfig,4,d\n"],
            'a blank name over repeated text' => ["name,,v\ntea,x,a\nrye,x,b\noat,y,c\nfig,y,d\n"],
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
