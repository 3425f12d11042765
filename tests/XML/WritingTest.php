<?php

declare(strict_types=1);

namespace Flow\Tests\XML;

use DateTimeImmutable;
use DOMDocument;
use Flow\ETL\Adapter\XML\IO\Loader\XMLLoader;
use Flow\ETL\Adapter\XML\IO\Loader\XMLWriter\DOMDocumentWriter;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Extractor;
use Flow\Tests\Support\EveryType;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\XML\from_xml;
use function Flow\ETL\Adapter\XML\to_xml;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\overwrite;
use function Flow\Types\DSL\type_xml;

/** `to_xml()` */
final class WritingTest extends FlowTestCase
{
    private const HEAD = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

    public function test_each_kind_of_value(): void
    {
        self::assertSame(
            self::HEAD
            . "<rows>\n"
            . '<row id="1"><name>a &amp; &lt;"b"&gt;&#10;</name><on>2024-02-29</on><at>2024-02-29T10:00:00.500000+00:00</at>'
            . '<tags><element>x</element><element><![CDATA[]]></element></tags><map><element><key>k</key><value>1.0</value></element></map>'
            . "<box unit=\"&quot;&#9;\"><full>true</full></box></row>\n"
            . "<row><name></name><on></on><at></at><tags></tags><map></map><box></box></row>\n</rows>",
            $this->written(self::source(), $this->to()),
        );
    }

    public function test_settings(): void
    {
        $to = $this
            ->to()
            ->withRootElementName('list')
            ->withRowElementName('item')
            ->withAttributePrefix('na')
            ->withDateFormat('d.m.Y')
            ->withDateTimeFormat('H:i')
            ->withListElementName('tag')
            ->withMapElementName('pair')
            ->withMapElementKeyName('k')
            ->withMapElementValueName('g:v')
            ->withRootAttributes(['xmlns:g' => 'urn:g&'])
            ->withXMLAttributes(['standalone' => 'yes', 'encoding' => 'utf-8']);

        self::assertStringStartsWith(
            "<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"yes\"?>\n<list xmlns:g=\"urn:g&amp;\">\n"
            . '<item me="a &amp; &lt;&quot;b&quot;&gt;&#10;"><_id>1</_id><on>29.02.2024</on><at>10:00</at><tags><tag>x</tag><tag><![CDATA[]]></tag></tags>'
            . '<map><pair><k>k</k><g:v>1.0</g:v></pair></map><box><_unit>',
            $this->written(self::source(), $to),
        );
        self::assertSame(self::HEAD . "<a>\n<b id=\"1\"><at>2024</at></b>\n</a>", $this->written(
            from_array([['@id' => 1, 'at' => new DateTimeImmutable('2024-01-01 10:00')]]),
            to_xml($this->path('a.xml'), 'a', 'b', '@', 'Y'),
        ));
    }

    public function test_another_writer_gives_the_same_document(): void
    {
        $canonical = function (XMLLoader $to): string {
            $document = new DOMDocument();
            self::assertTrue($document->loadXML($this->written(self::source(), $to)));

            return $document->C14N();
        };

        self::assertSame(
            $canonical($this->to()),
            $canonical(to_xml($this->path('a.xml'), xml_writer: new DOMDocumentWriter())),
        );
        self::assertStringContainsString('<name/>', file_get_contents($this->path('a.xml')));
    }

    public function test_a_column_of_xml_is_written_as_markup(): void
    {
        self::assertStringContainsString('<row><node><a b="1">&amp;</a></node></row>', $this->written(from_array([[
            'node' => type_xml()->cast('<a b="1">&amp;</a>'),
        ]]), $this->to()));
    }

    public function test_every_type_comes_back_under_its_schema(): void
    {
        // XML has no NUL, and an empty list or map is written as null is.
        $left = ['string', 'binary', 'map', 'list', 'by_id'];
        $written = self::flow()
            ->read(from_array(EveryType::rows())->withSchema(EveryType::schema()))
            ->drop(...$left, ...['local']);
        $written->write($this->to())->run();
        $read = self::flow()
            ->read(from_xml($this->path('a.xml'), 'rows/row')->asColumns()->withSchema($written->schema()));

        self::assertSame(EveryType::exactly($written), EveryType::exactly($read));
    }

    public function test_names_that_xml_cannot_have_are_refused(): void
    {
        foreach ([
            [['unit price' => 1], 'Rename it'],
            [['1st' => 1], '"1st"'],
            [['box' => ['a<b' => 1, 'c' => 'd']], '"a<b"'],
            [['g:id' => 1], "withRootAttributes(['xmlns:g'"],
            [['_tags' => [1]], 'attribute "tags"'],
        ] as [$row, $message]) {
            self::assertFails(
                InvalidArgumentException::class,
                $message,
                fn() => $this->written(from_array([$row]), $this->to()),
            );
        }

        self::assertFails(
            InvalidArgumentException::class,
            '"a b"',
            fn() => $this->written(self::source(), $this->to()->withRootElementName('a b')),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'UTF-8',
            fn() => $this->to()->withXMLAttributes(['encoding' => 'ISO-8859-1']),
        );
        self::assertFileDoesNotExist($this->path('a.xml'));
    }

    public function test_text_that_xml_cannot_hold_is_refused_by_its_row(): void
    {
        foreach (["\x0B", "\xFF", "\u{FFFF}"] as $bad) {
            $rows = array_map(static fn(int $row): array => ['note' => $row === 7 ? $bad : 'fine'], range(0, 9));

            self::assertFails(
                RuntimeException::class,
                '"note", row 7',
                fn() => $this->written(from_array($rows)->withBatchSize(3), $this->to()),
            );
            self::assertFileDoesNotExist($this->path('a.xml'));
        }
    }

    private static function source(): Extractor
    {
        $row = [
            '_id' => 1,
            'name' => "a & <\"b\">\n",
            'on' => new DateTimeImmutable('2024-02-29 UTC'),
            'at' => new DateTimeImmutable('2024-02-29 10:00:00.5 UTC'),
            'tags' => ['x', ''],
            'map' => ['k' => 1.0],
            'box' => ['_unit' => "\"\t", 'full' => true],
        ];

        return from_array([$row, array_fill_keys(array_keys($row), null)]);
    }

    private function to(): XMLLoader
    {
        return to_xml($this->path('a.xml'));
    }

    private function written(Extractor $source, XMLLoader $to): string
    {
        self::flow()->read($source)->write($to->saveMode(overwrite()))->run();

        return file_get_contents($this->path('a.xml'));
    }
}
