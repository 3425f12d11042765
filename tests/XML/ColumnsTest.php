<?php

declare(strict_types=1);

namespace Flow\Tests\XML;

use Flow\ETL\Adapter\XML\IO\Extractor\XMLExtractor;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\IO\Extractor;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\OrdinaryValues;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\XML\from_xml;
use function Flow\ETL\Adapter\XML\to_xml;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\list_schema;
use function Flow\ETL\DSL\map_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\to_array;
use function Flow\ETL\DSL\xml_schema;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_string;

/** `asColumns()` */
final class ColumnsTest extends FlowTestCase
{
    private const FEED = <<<'XML'
        <?xml version="1.0"?>
        <!DOCTYPE rss SYSTEM "rss.dtd">
        <rss version="2.0" xmlns:g="http://base.google.com/ns/1.0">
          <channel>
            <title>Shop</title>
            <!-- <item><g:id>0</g:id></item> -->
            <item id="1" xml:lang="pl">
              <g:id>007</g:id>
              <title> <![CDATA[Żółw & <co>]]> </title>
              <price currency="EUR">9.50</price>
              <g:shipping><g:country>PL</g:country><g:days>2</g:days></g:shipping>
              <image>a.png</image>
              <text>A <b>bold</b> claim</text>
              <stock>
                12
              </stock>
            </item>
            <item id="2">
              <title>Tom &amp; Jerry&#x21;<!-- no --></title>
              <price>N/A</price>
              <g:shipping/>
              <image>b.png</image>
              <stock xsi:nil="true"/>
              <image>c.png</image>
              <text>x &lt; y</text>
            </item>
          </channel>
        </rss>
        XML;

    public function test_a_feed_becomes_typed_columns(): void
    {
        foreach (["\n", "\r\n"] as $break) {
            $frame = self::read(
                from_xml($this->file('a.xml', str_replace("\n", $break, self::FEED)), 'rss/channel/item')->asColumns(),
            );

            self::assertSame(
                [
                    '_id' => 'integer',
                    '_xml:lang' => 'string',
                    'g:id' => 'string',
                    'title' => 'string',
                    'price' => 'structure{_currency: ?string, #text: ?float}',
                    'g:shipping' => 'structure{g:country: ?string, g:days: ?integer}',
                    'image' => 'list<?string>',
                    'text' => 'string',
                    'stock' => 'integer',
                ],
                self::types($frame),
            );
            self::assertSame(
                [
                    [
                        1,
                        'pl',
                        '007',
                        'Żółw & <co>',
                        ['_currency' => 'EUR', '#text' => 9.5],
                        ['g:country' => 'PL', 'g:days' => 2],
                        ['a.png'],
                        'A <b>bold</b> claim',
                        12,
                    ],
                    [
                        2,
                        null,
                        null,
                        'Tom & Jerry!',
                        ['_currency' => null, '#text' => null],
                        null,
                        ['b.png', 'c.png'],
                        'x < y',
                        null,
                    ],
                ],
                array_map(array_values(...), $frame->fetch()->toArray()),
            );
            self::assertSame(
                [9.5, null],
                $frame->withColumn('price', ref('price')->arrayGet('#text'))->fetch()->reduceToArray('price'),
            );
            self::assertSame([], $frame->run(analyze: true)->declines());
        }
    }

    public function test_texts_are_typed_as_the_cells_of_a_csv_file_are(): void
    {
        foreach ([
            [
                ['1',                         '-2'],
                ['1.5',                       'NA'],
                ['007',                       '8'],
                ['true',                      'FALSE'],
                ['2024-02-29',                '-'],
                ['2024-02-29T10:00:00+02:00', ''],
                ['12345678901234567890.5',    '1'],
                ['31E002',                    '4E12'],
            ],
            [
                ['1.234,5',      '2'],
                ['1.200',        '3'],
                ['31.01.2024',   '01.02.2024'],
                ['01/02/2024',   '02/03/2024'],
                ['+48123456789', '+48123456780'],
            ],
        ] as $columns) {
            [$csv, $xml] = [implode("\t", array_map(static fn(int $n) => "c{$n}", array_keys($columns))), []];

            foreach ([0, 1] as $row) {
                $cells = array_column($columns, $row);
                $csv .= "\n" . implode("\t", $cells);
                $xml[] = implode('', array_map(static fn(int $n) => "<c{$n}>{$cells[$n]}</c{$n}>", array_keys($cells)));
            }

            $expected = self::read(from_csv($this->file('a.csv', $csv), separator: "\t"));

            self::assertSame(self::types($expected), self::types(self::read($this->source(...$xml))));
            self::assertSame($expected->fetch()->jsonSerialize(), self::rows($this->source(...$xml)));
        }
    }

    public function test_settings_name_columns_by_their_paths(): void
    {
        $source = fn() => $this->source('<a>1.200</a><b c="03/04/2024"><d>03/04/2024 10:30</d></b><e>?</e>');

        self::assertSame(
            [['a' => 1200, 'b' => ['_c' => '2024-04-03', 'd' => '2024-03-04T10:30:00+00:00'], 'e' => null]],
            json_decode(
                json_encode(self::rows(
                    $source()
                        ->withDecimalSeparator(',', 'a')
                        ->withDateFormat('d/m/Y', 'b/_c')
                        ->withDateTimeFormat('m/d/Y H:i', 'b/d')
                        ->withNullValues('?'),
                )),
                true,
            ),
        );
        self::assertFails(
            Exception::class,
            'b/_c',
            static fn() => self::rows($source()->withDateFormat('d/m/Y', 'b/c')),
        );
    }

    public function test_later_rows_widen_the_types(): void
    {
        foreach ([
            ['<a>1</a>', '<a>1.5</a>', [1.0, 1.5]],
            ['<a/>', '<a>2</a>', [null, 2]],
            ['<b>1</b>', '<a>2</a>', [null, 2]],
            ['<a>1</a>', '<a>2</a><a>3</a>', [[1], [2, 3]]],
            ['<a>1</a>', '<a b="x">2</a>', [['_b' => null, '#text' => 1], ['_b' => 'x', '#text' => 2]]],
            ['<a><b>1</b></a>', '<a><c>2</c></a>', [['b' => 1, 'c' => null], ['b' => null, 'c' => 2]]],
            ['<a><b>1</b></a>', '<a>x<b>2</b></a>', ['<b>1</b>', 'x<b>2</b>']],
            [
                '<a><element>1</element></a>',
                '<a><b>2</b></a>',
                [['element' => 1, 'b' => null], ['element' => null, 'b' => 2]],
            ],
            ['<a>01/02/2024</a>', '<a>13/02/2024</a>', ['2024-02-01', '2024-02-13']],
        ] as [$first, $late, $expected]) {
            $source = $this->source(...[...array_fill(0, 40, $first), $late])->inferSchema(infer_schema()->sampleSize(
                2,
            ));
            $found = array_column(self::rows($source), 'a');

            self::assertSame(
                $expected,
                json_decode(json_encode([$found[0], $found[40]], JSON_PRESERVE_ZERO_FRACTION), true),
                $late,
            );
        }
    }

    public function test_a_stream_that_cannot_start_over_names_the_row_that_does_not_fit(): void
    {
        $pipe = popen('printf "<r>\n<i><a>1</a></i>\n<i><a>1</a><a>2</a></i></r>"', 'r');

        self::assertFails(
            CorruptedRecordException::class,
            ['line 3', '"a" is repeated', 'withSchema()'],
            static fn() => self::rows(from_xml($pipe, 'r/i')->asColumns()->inferSchema(infer_schema()->sampleSize(1))),
        );
    }

    public function test_a_declared_schema_takes_what_it_names(): void
    {
        $source = $this->source(
            '<sku x="1">007</sku><price>1.200,50</price><images><image>a</image><image>b</image></images><tag>t</tag><raw><b>1</b></raw><other/>',
            '<sku>8</sku><price>3,00</price><images/><counts><element><key>5</key><value>6</value></element></counts><raw>&lt;c/></raw>',
        );
        $schema = schema(
            int_schema('sku'),
            decimal_schema('price', 8, 2),
            list_schema('images', type_list(type_string())),
            list_schema('tag', type_list(type_string()), true),
            xml_schema('raw'),
            map_schema('counts', type_map(type_integer(), type_integer()), true),
        );
        $expected = [
            [
                'sku' => 7,
                'price' => '1200.50',
                'images' => ['a', 'b'],
                'tag' => ['t'],
                'raw' => '<b>1</b>',
                'counts' => null,
            ],
            ['sku' => 8, 'price' => '3.00', 'images' => [], 'tag' => null, 'raw' => '<c/>', 'counts' => [5 => 6]],
        ];

        self::assertSame($expected, json_decode(json_encode(self::rows($source->withSchema($schema))), true));
        self::assertFails(
            CorruptedRecordException::class,
            ['line 3', '"tag" is missing'],
            static fn() => self::rows($source->withSchema(schema(str_schema('tag')))),
        );
        self::assertFails(
            Exception::class,
            '"price"',
            static fn() => self::rows($source->withSchema(schema(str_schema('prise', true)))),
        );
    }

    public function test_types_may_be_given_for_some_columns(): void
    {
        $source = $this->source('<zip>1234</zip><price>1,5</price><tag>a</tag><n>1</n>');

        self::assertSame(
            [['zip' => '1234', 'price' => '1.50', 'tag' => ['a'], 'n' => 1]],
            self::rows($source->withTypes([
                'zip' => 'string',
                'price' => type_decimal(6, 2),
                'tag' => type_list(type_string()),
            ])),
        );
    }

    public function test_bad_rows_are_set_aside_with_their_lines(): void
    {
        $good = array_fill(0, 30, '<n>1</n><t>a</t>');
        $bad = ['<n>many</n>', '<t>a & b</t>', "<t>\xE9</t>"];
        [$rejects, $failed] = [[], []];
        $frame = self::read($this->source(...$good, ...$bad, ...['<n>-1</n>'], ...$good)->withCorruptedRecords(to_array(
            $rejects,
        )));

        self::assertSame(60, $frame->check(['positive' => ref('n')->greaterThan(0)], to_array($failed))->count());
        self::assertSame([32, 33, 34], array_column($rejects, 'line'));
        self::assertSame('<i><n>many</n></i>', $rejects[0]['record']);
        self::assertStringContainsString('"n" holds "many"', $rejects[0]['reason']);
        self::assertSame([35], array_column($failed, 'line'));
    }

    public function test_a_map_with_a_key_twice_is_refused(): void
    {
        $entry = '<element><key>k</key><value>1</value></element>';

        self::assertFails(
            CorruptedRecordException::class,
            ['"k" twice', 'withTypes()'],
            fn() => self::rows($this->source("<m>{$entry}{$entry}</m>")),
        );
    }

    public function test_it_reads_back_what_to_xml_writes_without_a_schema(): void
    {
        $rows = [
            [
                '_id' => 1,
                'text' => " a\r\n<b> & \"c\"\t\n",
                'none' => null,
                'tags' => ['a', null, ''],
                'grid' => [[1], [2, 3]],
                'box' => ['_unit' => "c\tm\n", '#text' => 1.0],
            ],
            ['_id' => null, 'text' => '', 'none' => null, 'tags' => null, 'grid' => [[4]], 'box' => null],
        ];
        $ordinary = self::flow()
            ->read(OrdinaryValues::source(['decimal', 'local', 'time', 'whole', 'fraction', 'flag', 'day', 'moment']));

        foreach ([self::flow()->read(from_array($rows)), $ordinary] as $number => $written) {
            $written->write(to_xml($path = $this->path("{$number}.xml")))->run();

            self::assertSame(
                json_encode($written->fetch(), JSON_PRESERVE_ZERO_FRACTION),
                json_encode(self::read(from_xml($path, 'rows/row')->asColumns())->fetch(), JSON_PRESERVE_ZERO_FRACTION),
            );
        }

        self::assertSame(
            self::types($ordinary),
            str_replace('?', '', self::types(self::read(from_xml($path, 'rows/row')->asColumns()))),
        );
    }

    public function test_rows_of_text_and_the_root_as_the_row(): void
    {
        self::assertSame([['#text' => 1], ['#text' => 2]], self::rows($this->source('1', '2')));
        self::assertSame([['i' => [1, 2]]], self::rows(from_xml($this->path('a.xml'))->asColumns()));
    }

    public function test_very_deep_elements_stay_markup(): void
    {
        $row = self::rows($this->source(str_repeat('<a>', 200) . '1' . str_repeat('</a>', 200)))[0];

        self::assertSame(
            str_repeat('<a>', 190) . '1' . str_repeat('</a>', 190),
            $row['a']['a']['a']['a']['a']['a']['a']['a']['a']['a'],
        );
    }

    /** Each row is on a line of its own, from the second. */
    private function source(string ...$rows): XMLExtractor
    {
        return from_xml(
            $this->file('a.xml', "<r>\n<i>" . implode("</i>\n<i>", $rows) . "</i>\n</r>"),
            'r/i',
        )->asColumns();
    }

    private static function read(Extractor $source): DataFrame
    {
        return data_frame(self::config()->threads(2)->morselRows(4))->read($source);
    }

    private static function rows(Extractor $source): array
    {
        return self::read($source)->fetch()->jsonSerialize();
    }

    private static function types(DataFrame $frame): array
    {
        return array_map(static fn($column) => $column->type()->toString(), $frame->schema()->definitions());
    }
}
