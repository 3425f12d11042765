<?php

declare(strict_types=1);

namespace Flow\Tests\XML;

use Dom\HTMLDocument;
use Dom\HTMLElement;
use DOMDocument;
use DOMElement;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RequiredPHPVersionException;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Filesystem\Exception\InvalidArgumentException as PathException;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Formats;
use Flow\Types\Exception\CastingException;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\html_element_schema;
use function Flow\ETL\DSL\html_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\list_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\schema_from_json;
use function Flow\ETL\DSL\schema_to_json;
use function Flow\ETL\DSL\schema_to_php;
use function Flow\ETL\DSL\xml_element_schema;
use function Flow\ETL\DSL\xml_schema;
use function Flow\Floe\DSL\from_floe;
use function Flow\Types\DSL\dom_element_to_string;
use function Flow\Types\DSL\get_type;
use function Flow\Types\DSL\type_html;
use function Flow\Types\DSL\type_html_element;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_xml;
use function Flow\Types\DSL\type_xml_element;

/** The types of XML and HTML, and their methods. */
final class MarkupTest extends FlowTestCase
{
    private const ITEM = '<item xmlns:g="urn:g" id="7" lang=""><name>Żółw &amp; co</name> text <g:price cur="€">9.50</g:price><tag>a</tag><tag>b</tag></item>';

    private const PAGE = '<!DOCTYPE html><title>T</title><table><tr id="r"><td class="a">Żółw<td>9 &euro;</table>';

    public function test_xml_methods(): void
    {
        $item = ref('node');
        $price = $item->xpath('g:price');

        foreach ([
            [['<tag>a</tag>', '<tag>b</tag>'], $item->xpath('tag')],
            [['<g:price xmlns:g="urn:g" cur="€">9.50</g:price>'], $price],
            [null, $item->xpath('none')],
            [null, $item->xpath('h:price')],
            [null, $item->xpath('@id | name/text()')],
            ['Żółw & co', $item->xpath('/item/name')->domElementValue()],
            ['a', $item->xpath('tag')->domElementValue()],
            ['Żółw & co text 9.50ab', $item->domElementValue()],
            [null, $item->xpath('none')->xpath('a')->domElementValue()],
            ['7', $item->domElementAttributeValue('id')],
            ['', $item->domElementAttributeValue(lit('lang'))],
            [null, $item->domElementAttributeValue('none')],
            ['€', $price->domElementAttributeValue('cur')],
            [2, $item->domElementAttributesCount()],
            [null, $item->domElementNamespace()],
            ['urn:g', $price->domElementNamespace()],
            ['urn:g', $item->domElementNamespace('xmlns:g')],
            ['9.50', $item->xpath('name')->domElementNextSibling()->domElementValue()],
            ['<name>Żółw &amp; co</name>', $price->domElementPreviousSibling()],
            [null, $item->xpath('tag[2]')->domElementNextSibling()],
            ['7', $price->domElementNextSibling()->domElementParent()->domElementAttributeValue('id')],
            [null, $item->domElementParent()],
        ] as [$expected, $function]) {
            self::assertSame([$expected, null], self::results('xml', self::ITEM, $function), $function->toString());
        }
    }

    public function test_found_elements_can_be_expanded_but_are_then_without_their_document(): void
    {
        $tags = self::frame('xml', self::ITEM)->withColumn('tag', ref('node')->xpath('tag'));
        $each = $tags->withColumn('tag', ref('tag')->expand())->filter(ref('tag')->isNotNull());

        self::assertSame('list<xml_element>', $tags->schema()->get('tag')->type()->toString());
        self::assertContainsOnlyInstancesOf(DOMElement::class, $each->fetch()->reduceToArray('tag'));
        self::assertSame(
            ['a', 'b'],
            $each->withColumn('tag', ref('tag')->domElementValue())->fetch()->reduceToArray('tag'),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'without its document',
            static fn() => $each->withColumn('next', ref('tag')->domElementNextSibling())->fetch(),
        );
    }

    public function test_bad_paths_and_operands_are_refused(): void
    {
        foreach (['[', 'count(tag)'] as $path) {
            self::assertFails(
                EvaluationException::class,
                $path,
                static fn() => self::results('xml', self::ITEM, ref('node')->xpath($path)),
            );
        }

        self::assertFails(
            Exception::class,
            'XML or HTML',
            static fn() => self::results('xml', self::ITEM, lit(1)->domElementValue()),
        );
    }

    public function test_html_methods(): void
    {
        if (PHP_VERSION_ID < 80_400) {
            foreach ([
                static fn() => ref('a')->htmlQuerySelector('p'),
                static fn() => ref('a')->htmlQuerySelectorAll('p'),
                static fn() => html_schema('a'),
                static fn() => html_element_schema('a'),
            ] as $use) {
                self::assertFails(RequiredPHPVersionException::class, 'PHP 8.4', $use);
            }

            self::assertFails(CastingException::class, 'PHP 8.4', static fn() => type_html()->cast('<p>'));

            return;
        }

        $cell = ref('node')->htmlQuerySelector('td.a');

        foreach ([
            ['<td class="a">Żółw</td>', $cell],
            [['<td class="a">Żółw</td>', '<td>9 €</td>'], ref('node')->htmlQuerySelectorAll('tr > td')],
            [null, ref('node')->htmlQuerySelector('p')],
            [null, ref('node')->htmlQuerySelectorAll('p')],
            ['9 €', $cell->domElementNextSibling()->domElementValue()],
            [null, $cell->domElementPreviousSibling()],
            ['r', $cell->domElementParent()->domElementAttributeValue('id')],
            [1, $cell->domElementAttributesCount()],
            ['http://www.w3.org/1999/xhtml', $cell->domElementNamespace()],
            ['Żółw', $cell->cast('string')->cast(type_html_element())->domElementValue()],
        ] as [$expected, $function]) {
            self::assertSame([$expected, null], self::results('html', self::PAGE, $function), $function->toString());
        }

        $row = self::frame('html', self::PAGE)->withColumn('cell', $cell)->fetch()->values(0);

        self::assertInstanceOf(HTMLDocument::class, $row['node']);
        self::assertInstanceOf(HTMLElement::class, $row['cell']);
        self::assertSame('TD', $row['cell']->tagName);
        self::assertEquals(
            schema(html_schema('node', true), html_element_schema('cell', true)),
            self::flow()
                ->read(from_array([$row]))
                ->schema()
                ->makeNullable(),
        );
        self::assertFails(
            Exception::class,
            'XML',
            static fn() => self::results('html', self::PAGE, ref('node')->xpath('td')),
        );
        self::assertFails(
            CastingException::class,
            'one element',
            static fn() => type_html_element()->cast('<p>a</p><p>b</p>'),
        );
    }

    public function test_casts(): void
    {
        $document = type_xml()->cast("<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<a b='\xE9'><c/></a>");

        self::assertInstanceOf(DOMDocument::class, $document);
        self::assertSame('<a b="é"><c/></a>', type_string()->cast($document));
        self::assertSame('a', type_xml_element()->cast($document)->tagName);
        self::assertSame('<c/>', type_string()->cast(type_xml()->cast($document->documentElement->firstChild)));
        self::assertSame('<a></a>', type_string()->cast(new DOMElement('a')));
        self::assertSame(['xml', 'xml_element'], [
            get_type($document)->toString(),
            get_type($document->documentElement)->toString(),
        ]);
        self::assertSame(
            ['<a/>', null],
            self::results('xml', '<a></a>', ref('node')->cast('xml_element')->cast('string')),
        );
        self::assertSame([md5('<a/>'), null], self::results('xml', '<a/>', ref('node')->hash('md5')));

        foreach (['', 'text', '<a>', '<a/><b/>', '<a>&nbsp;</a>', 1] as $bad) {
            self::assertFails(CastingException::class, 'xml', static fn() => type_xml()->cast($bad));
        }
    }

    public function test_generators_and_closures_may_give_nodes(): void
    {
        $rows = (static fn() => yield ['node' => type_xml()->cast('<a><b/></a>')])();
        $found = self::flow()
            ->read(from_array($rows))
            ->withColumn('first', static fn(array $row) => $row['node']->documentElement->firstChild)
            ->withColumn('same', ref('node')->xpath('b')->hash()->equals(ref('node')->xpath('*')->hash()))
            ->fetch();

        self::assertSame([['node' => '<a><b/></a>', 'first' => '<b/>', 'same' => true]], $found->jsonSerialize());
        self::assertInstanceOf(DOMDocument::class, $found->values(0)['node']);
        self::assertInstanceOf(DOMElement::class, $found->values(0)['first']);
    }

    public function test_a_cast_loads_nothing(): void
    {
        $secret = $this->file('secret.txt', 'secret');
        $dtd = $this->file('a.dtd', '<!ENTITY e "secret"><!ATTLIST a b CDATA "secret">');

        foreach ([
            "<!DOCTYPE a [<!ENTITY e SYSTEM 'file://{$secret}'>]><a>&e;</a>",
            "<!DOCTYPE a SYSTEM 'file://{$dtd}'><a>&e;</a>",
        ] as $text) {
            self::assertFails(CastingException::class, 'entit', static fn() => type_xml()->cast($text));
        }

        self::assertSame('<a/>', type_string()->cast(type_xml()->cast("<!DOCTYPE a SYSTEM 'file://{$dtd}'><a/>")));
    }

    public function test_dom_element_to_string(): void
    {
        $element = type_xml_element()->cast('<a> <b>ó</b> </a>');

        self::assertSame('<a><b>ó</b></a>', dom_element_to_string($element));
        self::assertSame("<a>\n  <b>ó</b>\n</a>", dom_element_to_string($element, format_output: true));
        self::assertSame('<a> <b>ó</b> </a>', dom_element_to_string($element, preserver_white_space: true));
    }

    public function test_markup_goes_through_writers_the_cache_and_spills(): void
    {
        $schema = schema(
            xml_schema('xml', true),
            xml_element_schema('xml_element', true),
            list_schema('all', type_list(type_xml_element()), true),
        );
        $row = ['xml' => self::ITEM, 'xml_element' => "<b>\n\"1\"</b>", 'all' => ['<c/>']];

        if (PHP_VERSION_ID >= 80_400) {
            $schema = $schema->add(html_schema('html', true), html_element_schema('html_element', true));
            $row += ['html' => '<html><head></head><body><br></body></html>', 'html_element' => '<td>1</td>'];
        }

        $rows = [$row, array_fill_keys(array_keys($row), null)];
        $frame = self::flow()->read(from_array($rows)->withSchema($schema));
        $stored = static fn(DataFrame $read): array => $read->fetch()->jsonSerialize();

        self::assertEquals($schema, schema_from_json(schema_to_json($schema)));
        self::assertStringContainsString('xml_element_schema(', schema_to_php($schema));
        self::assertStringContainsString('<c/>', str_replace('\/', '/', $frame->display(truncate: false)));
        self::assertSame($rows, $stored($frame));
        self::assertSame($rows, $stored($frame->cache('markup')));

        foreach (Formats::all() as $format) {
            if ($format->extension === 'parquet' && !extension_loaded('flow_php')) {
                continue;
            }

            $frame->write($format->to($this->path('a.ext')))->run();
            $read = self::flow()->read($format->from($this->path('a.ext'))->withSchema($schema));

            self::assertEquals($schema, $read->schema(), $format->extension);
            self::assertSame($row, $stored($read)[0], $format->extension);
        }

        self::assertEquals(
            $schema,
            self::flow()
                ->read(from_floe($this->path('a.floe')))
                ->schema(),
        );

        $many = array_map(
            static fn(int $n): array => ['n' => -$n, 'node' => "<a n=\"{$n}\">" . str_repeat('x', 500) . '</a>'],
            range(1, 300),
        );
        $sorted = data_frame(self::config()->maxMemory(1))
            ->read(from_array($many)->withSchema(schema(int_schema('n'), xml_schema('node')))->withBatchSize(100))
            ->sortBy('n');

        self::assertSame(array_reverse($many), $stored($sorted));
        self::assertFails(
            PathException::class,
            'xml',
            fn() => $frame->write(to_csv($this->path('p/a.csv'))->partitionBy('xml'))->run(),
        );
    }

    private static function frame(string $type, string $text): DataFrame
    {
        return self::flow()
            ->read(from_array([['node' => $text], ['node' => null]]))
            ->withColumn('node', ref('node')->cast($type));
    }

    private static function results(string $type, string $text, ScalarFunction $function): array
    {
        return array_column(
            self::frame($type, $text)->withColumn('result', $function)->fetch()->jsonSerialize(),
            'result',
        );
    }
}
