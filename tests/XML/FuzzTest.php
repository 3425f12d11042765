<?php

declare(strict_types=1);

namespace Flow\Tests\XML;

use DOMDocument;
use DOMXPath;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;
use Flow\Tests\Parity\Dice;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Mutations;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\XML\from_xml;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\list_schema;
use function Flow\ETL\DSL\map_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\schema_to_json;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\structure_schema;
use function Flow\ETL\DSL\to_array;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

/** @group once */
#[Group('once')]
final class FuzzTest extends FlowTestCase
{
    private const TOKENS = [
        '<',
        '>',
        '</',
        '/>',
        '<item>',
        '</item>',
        '</group>',
        '"',
        "'",
        '&',
        ';',
        '<![CDATA[',
        ']]>',
        '<!--',
        '-->',
        '<?',
        '<!DOCTYPE a [',
        "\r",
        "\0",
        "\xC3",
        ' a="1"',
    ];

    public function test_backends_agree_on_odd_feeds(): void
    {
        self::requireExtension();
        $whole = 0;

        foreach (Mutations::seeds() as $seed) {
            $dice = new Dice($seed);
            $whole += (int) $this->agree(
                (new Feed($dice, $dice->pick([0, 0, 5, 40])))->document($dice->between(1, 25)),
                $seed,
            );
        }

        self::assertGreaterThan(count(Mutations::seeds()) / 3, $whole);
    }

    public function test_backends_agree_on_damaged_feeds(): void
    {
        self::requireExtension();

        foreach (Mutations::of((new Feed(new Dice(1), 0))->document(8), self::TOKENS) as $seed => $text) {
            $this->agree($text, $seed);
        }
    }

    public function test_what_libxml_accepts_gives_the_elements_that_it_finds(): void
    {
        $compared = 0;

        foreach (Mutations::of((new Feed(new Dice(2), 0))->document(4), self::TOKENS) as $seed => $text) {
            $frame = self::flow()
                ->read(from_xml($this->file('a.xml', $text), Feed::PATH))
                ->withColumn('node', ref('node')->domElementValue());
            $document = new DOMDocument();

            try {
                $found = $frame->fetch()->reduceToArray('node');
            } catch (Exception $refusal) {
                $found = $refusal->getMessage();
            }

            if (
                $text !== ''
                && $document->loadXML($text, LIBXML_NOERROR | LIBXML_NOWARNING)
                && $document->doctype === null
            ) {
                $expected = array_column(
                    iterator_to_array((new DOMXPath($document))->query('/' . Feed::PATH)),
                    'textContent',
                );
                self::assertSame($expected, $expected === [] ? [] : $found, "seed {$seed}");
                $compared++;
            }
        }

        self::assertGreaterThan(0, $compared);
    }

    /** @return bool whether the read came to its end */
    private function agree(string $text, int $seed): bool
    {
        $dice = new Dice($seed + 1_000_000);
        $path = $dice->chance(15) ? $this->file('a.xml.gz', gzencode($text)) : $this->file('a.xml', $text);
        $options = [
            $dice->pick(['whole', 'whole', 'short', 'schema', 'types']),
            $dice->chance(35),
            $dice->pick(['all', 'all', 'some', 'check']),
        ];
        $expected = self::outcome(config_builder()->backend(new PhpBackend()), $path, ...$options);
        $native = config_builder()
            ->backend(new RustBackend())
            ->threads($dice->pick([1, 3]))
            ->morselRows($dice->pick([1, 7, 40, 1000]));

        self::assertSame(
            $expected,
            self::outcome($native, $path, ...$options),
            "seed {$seed}: " . json_encode($options),
        );

        return !isset($expected['error']);
    }

    private static function outcome(
        ConfigBuilder $config,
        string $path,
        string $typing,
        bool $hasRejects,
        string $query,
    ): array {
        [$source, $rejects, $failed] = [from_xml($path, Feed::PATH)->asColumns(), [], []];
        $declared = schema(
            int_schema('id', true),
            str_schema('_sku', true),
            str_schema('note', true),
            decimal_schema('cost', 8, 2, true),
            list_schema('tag', type_list(type_string()), true),
            list_schema('list', type_list(type_optional(type_string())), true),
            map_schema('map', type_map(type_string(), type_optional(type_string())), true),
            structure_schema(
                'size',
                type_structure(['#text' => type_optional(type_float()), '_unit' => type_string()]),
                true,
            ),
        );
        $source = match ($typing) {
            'whole' => $source,
            'short' => $source->inferSchema(infer_schema()->sampleSize(3)),
            'schema' => $source->withSchema($declared),
            'types' => $source->withTypes(['box' => type_string(), 'id' => type_float()]),
        };

        try {
            $frame = data_frame($config)->read(
                $hasRejects ? $source->withCorruptedRecords(to_array($rejects)) : $source,
            );
            $rows = match ($query) {
                'all' => $frame->fetch(),
                'some' => $frame->select('id', 'tag')->fetch(),
                'check' => $frame->check(['no id' => ref('id')->isNotNull()], to_array($failed))->fetch(),
            };

            return [
                schema_to_json($rows->schema()),
                json_encode($rows, JSON_PRETTY_PRINT | JSON_THROW_ON_ERROR),
                $rejects,
                $failed,
            ];
        } catch (Exception $refusal) {
            return ['error' => [$refusal::class, $refusal->getMessage()]];
        }
    }
}
