<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Excel\DSL\from_excel;

/** The ways in which programs spell the same workbook. */
final class XlsxSyntaxTest extends ExcelTestCase
{
    private const SHEET = 'xl/worksheets/0.xml';

    public static function texts(): iterable
    {
        yield 'entities' => ['<t>a &amp; &lt;b&gt; &#x17C;&#10;c</t>', "a & <b> ż\nc"];
        yield 'CDATA and a comment' => ['<t>a<!-- b --><![CDATA[<c>&amp;]]></t>', 'a<c>&amp;'];
        yield 'kept spaces' => ["<t xml:space='preserve'>\n a\r\nb </t>", "\n a\nb "];
        yield 'layout' => ["\n <t>\n a b\n </t>\n", 'a b'];
        yield 'runs' => ['<r><rPr><b/></rPr><t xml:space="preserve">a </t></r><r><t>b</t></r>', 'a b'];
        yield 'phonetic guide' => [
            '<t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh><phoneticPr fontId="1"/>',
            '東京',
        ];
        yield 'escapes' => ['<t>a_x000D_b_x005F_x0041__xD83D__xDE00_</t>', "a\rb_x0041_😀"];
        yield 'no escapes' => ['<t>a_x_x12_x+123_xżżż_x</t>', 'a_x_x12_x+123_xżżż_x'];
    }

    /** @dataProvider texts */
    #[DataProvider('texts')]
    public function test_shared_and_inline_text(string $xml, string $text): void
    {
        $cells = "<c t=\"s\"><v> 1 </v></c><c t=\"inlineStr\"><is>{$xml}</is></c>";
        $parts = ['xl/sharedStrings.xml' => "<sst><si/><si>{$xml}</si></sst>"];

        self::assertSame([['a' => $text, 'b' => $text]], $this->read("<row>{$cells}</row>", $parts));
    }

    public static function formats(): iterable
    {
        foreach ([
            'yyyy\-mm\-dd',
            '[$-F800]dddd, mmmm dd',
            'd.m.yy;@',
            'mm:ss.0',
            'ggge"年"m"月"',
            '[Magenta]h AM/PM',
        ] as $code) {
            yield $code => [$code, '1900-01-02'];
        }

        foreach (['[h]:mm', '[Red][mm]:ss'] as $code) {
            yield $code => [$code, '48:00:00'];
        }

        foreach ([
            'General',
            '0.00E+00',
            '0 "days"',
            '0\h',
            '_d0',
            '[$USD-409] #',
            '#,##0.00 USD',
            '[Red]0;"d"',
            '@',
        ] as $code) {
            yield $code => [$code, 2];
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_format_tells_a_date_from_a_number(string $code, string|int $value): void
    {
        $format = '<numFmts><numFmt numFmtId="164" formatCode="' . htmlspecialchars($code) . '"/></numFmts>';
        $styles = '<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="164"/></cellXfs>';
        $parts = ['xl/styles.xml' => "<styleSheet>{$format}{$styles}</styleSheet>"];

        self::assertSame(
            [['a' => $value, 'b' => 2]],
            $this->read('<row><c s="1"><v>2</v></c><c s="0"><v>2</v></c></row>', $parts),
        );
    }

    public function test_cells_go_by_their_places_or_follow_each_other(): void
    {
        $rows =
            '<row r="3"><c r="B3"><v>2</v></c><c r="a3"><v>1</v></c><extLst/></row><!-- c --><row><c/><c><v>4</v></c></row>'
            . "<row/>\n<row><c r='A9'><v>5</v></c><c><v>6</v></c></row >";

        self::assertSame([['a' => 1, 'b' => 2], ['a' => null, 'b' => 4], ['a' => 5, 'b' => 6]], $this->read($rows));
    }

    public function test_parts_are_found_by_their_relationships_and_may_have_prefixes(): void
    {
        $link = static fn(
            string $kind,
            string $target,
        ): string => "<Relationship Id=\"{$kind}\" Type=\"x/{$kind}\" Target=\"{$target}\"/>";
        $parts = [
            '[Content_Types].xml' => 'spreadsheetml',
            '_rels/.rels' => '<Relationships>' . $link('officeDocument', '/book/main.xml') . '</Relationships>',
            'book/main.xml' => '<x:workbook><x:sheets><x:sheet name="Chart" r:id="chartsheet"/><x:sheet name="A &amp; B" q:id="worksheet"/></x:sheets></x:workbook>',
            'book/_rels/main.xml.rels' =>
                '<Relationships>'
                    . $link('chartsheet', 'c.xml')
                    . $link('worksheet', '../data/one.xml')
                    . $link('sharedStrings', 'texts.xml')
                    . '</Relationships>',
            'book/Texts.xml' => '<x:sst><x:si><x:t>id</x:t></x:si></x:sst>',
            'data\one.xml' =>
                "\u{FEFF}<?xml version=\"1.0\"?><x:worksheet><!-- <x:sheetData/> --><x:cols></x:cols><x:sheetData>"
                    . '<x:row><x:c t="s"><x:v>0</x:v></x:c></x:row><x:row><x:c><x:v>7</x:v></x:c></x:row></x:sheetData></x:worksheet>',
        ];
        $source = from_excel($this->file('a.xlsx', Zip::of($parts)));

        self::assertSame(['A & B'], $source->sheetNames());
        self::assertSame([['id' => 7]], self::rows($source));
    }

    public static function faults(): iterable
    {
        yield ['<row><c><v>1</v></c></row></row><row><c><v>2</v></c></row>', 'a tag in <sheetData> is out of place'];
        yield ['<rows><c><v>1</v></c></rows>', 'has <rows> among its cells'];
        yield ['<row><c><v>1</c></row>', 'not well-formed'];
        yield ['<row><c t="s"><v>x</v></c></row>', 'row 2 has no valid value'];
        yield ['<row><c t="s"><v>0</v></c></row>', 'row 2 has no valid value'];
        yield ['<row><c t="n"><v>1,5</v></c></row>', 'row 2 has no valid value'];
        yield ['<row><c r="2"><v>1</v></c></row>', 'row 2 has no valid place'];
        yield ['<row><c r="A2"><v>1</v></c><c r="A2"><v>1</v></c></row>', 'row 2 has a cell twice'];
        yield ['<row><c t="str"><v>&nbsp;</v></c></row>', 'unknown entity'];
    }

    /** @dataProvider faults */
    #[DataProvider('faults')]
    public function test_fault_is_named(string $rows, string $reason): void
    {
        self::assertFails(InvalidArgumentException::class, $reason, fn() => $this->read($rows));
    }

    private function read(string $rows, array $parts = []): array
    {
        $parts += HandMade::xlsx(['Data' => [['a', 'b']]]);
        $parts[self::SHEET] = str_replace('</sheetData>', "{$rows}</sheetData>", $parts[self::SHEET]);

        return self::rows(from_excel($this->file('a.xlsx', Zip::of($parts)))->withSkipRows(0)->withSkipFooter(0));
    }
}
