<?php

declare(strict_types=1);

namespace Flow\Tests\XML;

use DOMDocument;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\XML\from_xml;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\xml_schema;

/** What holds for `from_xml()`, with `asColumns()` and without. */
final class ReadingTest extends FlowTestCase
{
    public function test_each_element_at_the_path_is_a_document_with_the_namespaces_that_it_uses(): void
    {
        $path = $this->file(
            'a.xml',
            '<r xmlns:g="urn:g" xmlns:h="urn:h"><s><i n="1"><g:a>ó</g:a></i><x><i/></x></s><s xmlns="urn:d"><i><i/></i></s></r>',
        );
        $frame = self::flow()->read(from_xml($path)->withXMLNodePath('r/s/i')->withBufferSize(16));

        self::assertEquals(schema(xml_schema('node')), $frame->schema());
        self::assertContainsOnlyInstancesOf(DOMDocument::class, $frame->fetch()->reduceToArray('node'));
        self::assertSame(
            [['node' => '<i xmlns:g="urn:g" n="1"><g:a>ó</g:a></i>'], ['node' => '<i xmlns="urn:d"><i/></i>']],
            $frame->fetch()->jsonSerialize(),
        );
        self::assertSame(
            ['ó', null],
            $frame->withColumn('a', ref('node')->xpath('g:a')->domElementValue())->fetch()->reduceToArray('a'),
        );
        self::assertSame(
            [['node' => file_get_contents($path)]],
            self::flow()->read(from_xml($path))->fetch()->jsonSerialize(),
        );
    }

    public function test_bad_settings_are_refused(): void
    {
        $path = $this->file('a.xml', '<r/>');

        self::assertFails(InvalidArgumentException::class, 'XPath', static fn() => from_xml($path, '//item'));
        self::assertFails(
            InvalidArgumentException::class,
            'at least 1',
            static fn() => from_xml($path)->withBufferSize(0),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'asColumns()',
            self::flow()->read(from_xml($path)->withSchema(schema(int_schema('id'))))->fetch(...),
        );
    }

    public function test_files_as_people_save_them(): void
    {
        $text = static fn(
            string $encoding,
            string $name,
        ): string => "<?xml version='1.0' encoding='{$encoding}'?>\r\n<r><i><a>{$name}</a></i><i><a>x</a></i></r>\r\n";
        $saved = static fn(string $encoding, string $name): array => [
            $name,
            iconv('UTF-8', $encoding, $text($encoding, $name)),
        ];

        foreach ([
            ['żółw', "\u{FEFF}" . $text('UTF-8', 'żółw')],
            ['żółw', "\n " . $text('utf-8', 'żółw')],
            ['żółw', $text('utf-16', 'żółw')],
            ['żółw', gzencode($saved('ISO-8859-2', 'żółw')[1])],
            $saved('UTF-16', 'żółw'),
            $saved('UTF-16LE', 'żółw'),
            $saved('UTF-16BE', 'żółw'),
            $saved('ISO-8859-1', 'café'),
            $saved('windows-1252', '5 € café'),
            $saved('windows-1250', 'źdźbło'),
            $saved('windows-1251', 'черепаха'),
            $saved('Shift_JIS', '亀です'),
        ] as [$name, $bytes]) {
            self::assertSame([[$name, 'x'], [$name, 'x']], [$this->values($bytes, true), $this->values($bytes, false)]);
        }

        $unmarked = from_xml($this->file('a.xml', "<r><i><a>caf\xE9</a></i></r>"), 'r/i')->asColumns();

        self::assertFails(CorruptedRecordException::class, 'withEncoding(', self::flow()->read($unmarked)->fetch(...));
        self::assertSame(
            [['a' => 'café']],
            self::flow()->read($unmarked->withEncoding('Windows-1252'))->fetch()->toArray(),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'Klingon',
            fn() => $this->values($text('Klingon', 'a'), true),
        );
        self::assertFails(
            RuntimeException::class,
            'not valid windows-1250',
            fn() => $this->values($text('windows-1250', "\x81"), true),
        );
    }

    public function test_a_file_that_is_cut_off_anywhere_is_an_error(): void
    {
        $text = '<?xml version="1.0"?><r><i n="1"><a>1</a></i><!-- c --><i><a><![CDATA[2]]></a></i></r>';

        foreach (range(0, strlen($text) - 1) as $length) {
            $this->assertRefused(substr($text, 0, $length), 'cut off');
        }
    }

    public function test_what_is_not_well_formed_is_refused_with_its_line(): void
    {
        foreach ([
            '<i><a>1</b></i></r>' => '"</b>" stands where "a" is still open',
            '<i><a>1 < 2</a></i></r>' => '"< 2" is no well-formed tag',
            '<i n=1></i></r>' => 'no well-formed tag',
            '</r><r></r>' => 'outside the root',
            '</r>Fatal error' => 'outside the root',
            '<i>' . str_repeat('<a>', 100_000) => 'more than 256 deep',
        ] as $end => $message) {
            $this->assertRefused("<r>\r\n<i><a>1</a></i>\r\n{$end}", ['line 3', $message]);
        }

        $this->assertRefused("id,name\n1,a\n", 'Check that the file is XML');
    }

    public function test_a_wrong_path_is_refused_and_a_feed_without_rows_is_not(): void
    {
        $this->assertRefused('<feed><i><a>1</a></i></feed>', ['no element has the path "r/i"', '"feed/i"']);
        $this->assertRefused('<r><list><i><a>1</a></i></list></r>', '"r/list/i"');
        $this->assertRefused('<r><offer><a>1</a></offer><offer><a>2</a></offer></r>', '"r/offer"');
        $this->assertRefused('<r><x:i><a>1</a></x:i></r>', '"r/x:i"');

        self::assertSame([], $this->values('<r><title>T</title><link/><link/><logo><url/></logo></r>', false));
        self::assertSame(
            0,
            self::flow()
                ->read(from_xml($this->path('a.xml'), 'r/i')->asColumns())
                ->count(),
        );
    }

    public function test_entities_that_the_file_declares_are_expanded(): void
    {
        $text = '<!DOCTYPE r [<!-- ]> --><!ELEMENT r ANY><!ENTITY co "Tom &amp; &who;"><!ENTITY who \'J&#233;rry\'>]><r><i><a>&co;<![CDATA[&co;]]></a></i></r>';

        self::assertSame([['Tom & Jérry&co;'], ['Tom & Jérry&co;']], [
            $this->values($text, true),
            $this->values($text, false),
        ]);
    }

    /** @group once */
    #[Group('once')]
    public function test_expansion_is_limited(): void
    {
        $laughs = implode('', array_map(
            static fn(int $n) => "<!ENTITY e{$n} '" . str_repeat('&e' . ($n - 1) . ';', 10) . "'>",
            range(1, 12),
        ));
        $long = '<!ENTITY e "' . str_repeat('x', 20_000) . '">';

        foreach ([
            ["<!ENTITY e0 'ha'>{$laughs}", '<i><a>&e12;</a></i>'],
            ["<!ENTITY e0 ''>{$laughs}", '<i><a>&e12;</a></i>'],
            ['<!ENTITY e "&e;">', '<i><a>&e;</a></i>'],
            [$long, '<i><a>' . str_repeat('&e;', 5000) . '</a></i>'],
            [$long, str_repeat('<i><a>&e;</a></i>', 5000)],
        ] as [$declared, $rows]) {
            $this->assertRefused("<!DOCTYPE r [{$declared}]><r>{$rows}</r>", 'entities expand');
        }
    }

    public function test_nothing_that_a_file_refers_to_is_loaded(): void
    {
        $server = stream_socket_server('tcp://127.0.0.1:0');
        $dtd = $this->file('a.dtd', '<!ENTITY e "secret"><!ATTLIST i added CDATA "secret">');

        foreach (["file://{$dtd}", 'http://' . stream_socket_get_name($server, false) . '/a.dtd'] as $uri) {
            $row = '<r><i><a>&e;</a></i></r>';
            $this->assertRefused(
                "<!DOCTYPE r [<!ENTITY e SYSTEM '{$uri}'>]>{$row}",
                'is external, and is never loaded',
            );

            foreach (["<!DOCTYPE r SYSTEM '{$uri}'>", "<!DOCTYPE r [<!ENTITY % p SYSTEM '{$uri}'>%p;]>"] as $doctype) {
                $this->assertRefused($doctype . $row, 'entity');
                self::assertSame(['1'], $this->values("{$doctype}<r><i><a>1</a></i></r>", false));
                self::assertSame(
                    [['a' => 1]],
                    self::flow()
                        ->read(from_xml($this->path('a.xml'), 'r/i')->asColumns())
                        ->fetch()
                        ->toArray(),
                );
            }
        }

        [$waiting, $none] = [[$server], null];
        self::assertSame(0, stream_select($waiting, $none, $none, 0));
    }

    public function test_long_texts_and_comments_are_read(): void
    {
        $long = str_repeat('a]-?>', 60_000);
        $text = "<r><!--{$long}--><i><a><![CDATA[{$long}]]></a></i><i><a>{$long}</a></i></r>";

        self::assertTrue(
            [$long, $long] === $this->values($text, true, morselRows: 1000)
            && [$long, $long] === $this->values($text, false),
        );
    }

    private function assertRefused(string $text, string|array $fragments): void
    {
        foreach ([true, false] as $asColumns) {
            self::assertFails(CorruptedRecordException::class, $fragments, fn() => $this->values($text, $asColumns));
        }
    }

    /** Those of `a` in the rows at `r/i`. */
    private function values(string $text, bool $asColumns, int $morselRows = 16): array
    {
        $source = from_xml($this->file('a.xml', $text), 'r/i');
        $frame = data_frame(self::config()->morselRows($morselRows))->read($asColumns ? $source->asColumns() : $source);

        return ($asColumns ? $frame : $frame->withColumn('a', ref('node')->xpath('a')->domElementValue()))
            ->fetch()
            ->reduceToArray('a');
    }
}
