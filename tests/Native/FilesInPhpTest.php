<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Doctrine\DBAL\DriverManager;
use Flow\ETL\Adapter\XML\IO\Loader\XMLWriter\DOMDocumentWriter;
use Flow\ETL\API\DataFrame;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Loader;
use Flow\ETL\Planning\Logical\Stage;
use Flow\Tests\Floe\Deflate;
use Flow\Tests\Support\Packages;
use Flow\Tests\Types\Suit;
use Flow\Types\Type;
use GuzzleHttp\Client;
use GuzzleHttp\Handler\MockHandler;
use GuzzleHttp\Psr7\Request;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Doctrine\from_dbal_query;
use function Flow\ETL\Adapter\Doctrine\to_dbal_table_insert;
use function Flow\ETL\Adapter\Http\from_static_http_requests;
use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\PDO\to_pdo;
use function Flow\ETL\Adapter\XML\from_xml;
use function Flow\ETL\Adapter\XML\to_xml;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_cache;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\to_array;
use function Flow\Filesystem\DSL\memory_filesystem;
use function Flow\Floe\DSL\floe_options;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;
use function Flow\Types\DSL\type_binary;
use function Flow\Types\DSL\type_enum;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_numeric_string;
use function Flow\Types\DSL\type_time_zone;
use function Flow\Types\DSL\type_xml;

/** Holds the sources and loaders in the manual's table of what runs in PHP to what the plan and the report say. */
final class FilesInPhpTest extends NativeTestCase
{
    public function test_ordinary_files_are_not_left_to_php(): void
    {
        $this->written(to_floe($this->path('a.floe')))->run();

        foreach ([$this->csv(), from_json($this->json()), from_floe($this->path('a.floe'))] as $number => $source) {
            self::assertFalse(self::usesPhp(
                self::native()
                    ->read($source)
                    ->write(to_json($this->path("{$number}.json"))),
            ));
        }
    }

    public function test_sources_and_loaders(): void
    {
        if (stream_resolve_include_path('Doctrine/DBAL/autoload.php') === false || !extension_loaded('pdo_sqlite')) {
            self::markTestSkipped('DBAL or its SQLite driver is missing.');
        }

        require_once 'Doctrine/DBAL/autoload.php';
        Packages::load('GuzzleHttp');
        $client = new Client(['handler' => new MockHandler()]);

        [$rows, $database] = [[], DriverManager::getConnection(['driver' => 'pdo_sqlite', 'memory' => true])];
        $cached = self::native()
            ->read($this->csv())
            ->cache($id = uniqid());
        $cached->run();

        self::assertListed('Sources', [
            'Arrays' => [from_array([['a' => 1]])],
            'databases' => [from_dbal_query($database, 'SELECT 1 AS a')],
            'HTTP' => [from_static_http_requests($client, [new Request('GET', '/')])],
            'the cache' => [from_cache($id)],
        ]);
        self::assertListed('Loaders', [
            'Arrays' => [$this->written(to_array($rows))],
            'PDO and DBAL' => [
                $this->written(to_pdo($database->getNativeConnection(), 't')),
                $this->written(to_dbal_table_insert($database, 't')),
            ],
            'the cache' => [$cached],
        ]);
    }

    public function test_csv(): void
    {
        self::assertListed('CSV input', [
            'Nested cells' => [self::typed($this->csv(), type_list(type_integer()))],
            '`z`, `#`, `?`, `*` and `+` in a date format' => array_map(
                fn(string $format) => $this->csv()->withDateFormat($format, 'a'),
                ['Y z', 'Y#', 'Y?', 'Y*', 'Y+'],
            ),
            'an escape character' => [$this->csv()->withEscape('\\')],
            'a record limit under 16 MiB' => [$this->csv()->withMaxRecordBytes((16 << 20) - 1)],
        ]);
    }

    public function test_json(): void
    {
        $typed = fn(Type $type) => self::typed(from_json($this->json()), $type);
        $nested = $this->file('nested.json', '{"items": [{"a": 1}]}');

        self::assertListed('JSON input', [
            'Binary, enum, zone and markup columns' => array_map($typed, [
                type_xml(),
                type_binary(),
                type_enum(Suit::class),
                type_time_zone(),
            ]),
            'maps with integer keys' => [$typed(type_map(type_integer(), type_integer()))],
            'a pointer into lines' => [from_json_lines($nested)->withPointer('/items')],
            'a pointer with `-` or `pointerToColumnName`' => [
                from_json($this->file('pages.json', '[{"items": [{"a": 1}]}]'), '/-/items'),
                from_json($nested)->withPointer('/items', pointerToColumnName: true),
            ],
            "a document's rejects" => [
                from_json($this->json())->withCorruptedRecords(to_csv($this->path('rejects.csv'))),
            ],
            'records that are in no array' => [from_json($this->file('keyed.json', '{"x": {"a": 1}, "y": {"a": 2}}'))],
        ]);
        self::assertListed('JSON output', [
            'The flags `JSON_HEX_*`, `JSON_NUMERIC_CHECK`, `JSON_FORCE_OBJECT` and `JSON_UNESCAPED_LINE_TERMINATORS`' => array_map(
                fn(int $flags) => $this->written(to_json($this->path('out.json'), $flags)),
                [
                    JSON_HEX_TAG,
                    JSON_NUMERIC_CHECK,
                    JSON_FORCE_OBJECT,
                    JSON_UNESCAPED_LINE_TERMINATORS | JSON_UNESCAPED_UNICODE,
                ],
            ),
        ]);
    }

    public function test_xml(): void
    {
        $path = $this->file('a.xml', '<r><i><a><b/></a></i></r>');
        $entities = $this->file('b.xml', '<!DOCTYPE r [<!ENTITY e "1">]><r><i><a>&e;</a></i></r>');
        $columns = static fn() => from_xml($path, 'r/i')->asColumns();

        self::assertListed('XML', [
            'Reading without `asColumns()`' => [from_xml($path, 'r/i')],
            'a file that declares entities' => [from_xml($entities, 'r/i')->asColumns()],
            'a root that is the one row' => [from_xml($path)->asColumns()],
            'enum, zone and markup columns' => array_map(static fn(Type $type) => self::typed($columns(), $type), [
                type_enum(Suit::class),
                type_time_zone(),
                type_xml(),
            ]),
            'maps with integer keys' => [self::typed($columns(), type_map(type_integer(), type_integer()))],
            'writing with another `XMLWriter`' => [$this->written(to_xml(
                $this->path('c.xml'),
                xml_writer: new DOMDocumentWriter(),
            ))],
        ]);
    }

    public function test_floe(): void
    {
        [$path, $memory] = [$this->path('a.floe'), memory_filesystem()];
        $packed = $this->written(to_floe($this->path('packed.floe'), options: floe_options(codec: new Deflate())));
        $packed->write(to_floe($path))->write(to_floe('memory://a.floe', filesystem: $memory))->run();
        $storing = function (Type $type): Extractor {
            $path = $this->path(uniqid() . '.floe');
            self::native()
                ->read(self::typed(from_array([]), $type))
                ->write(to_floe($path))
                ->run();

            return from_floe($path);
        };
        $floats = schema(float_schema('a', true), float_schema('b', true));

        self::assertListed('Floe', [
            'A codec' => [$packed, from_floe($this->path('packed.floe'), new Deflate())],
            'reading enums, zones, markup and numeric strings' => array_map($storing, [
                type_xml(),
                type_enum(Suit::class),
                type_time_zone(),
                type_numeric_string(),
            ]),
            'reading a file that needs a cast or is off the local disk' => [
                from_floe($path)->withSchema($floats),
                from_floe('memory://a.floe', filesystem: $memory),
            ],
            'writing partitions or to another schema' => [
                $this->written(to_floe($this->path('parts/a.floe'))->partitionBy('a')),
                $this->written(
                    to_floe($this->path('wider.floe'))
                        ->withSchema(schema(int_schema('a', true), int_schema('b', true), int_schema('c', true))),
                ),
            ],
        ]);
    }

    /** @param array<string, list<Extractor|DataFrame>> $examples for each entry of the row */
    private static function assertListed(string $part, array $examples): void
    {
        self::assertSame(array_keys($examples), explode('; ', self::listedInManual($part)));

        foreach ($examples as $entry => $each) {
            foreach ($each as $number => $example) {
                $frame = $example instanceof DataFrame ? $example : self::native()->read($example);
                self::assertTrue(self::usesPhp($frame), "{$entry}, example {$number}");
            }
        }
    }

    private static function usesPhp(DataFrame $frame): bool
    {
        return (
            str_contains($frame->explain()->toString(Stage::execution), 'Runs: in PHP')
            || $frame->run(analyze: true)->declines() !== []
        );
    }

    private static function typed(Extractor $source, Type $type): Extractor
    {
        return $source->withSchema(schema(definition_from_type('a', $type, true)));
    }

    private function csv(): Extractor
    {
        return from_csv($this->file('a.csv', "a,b\n1,2\n"));
    }

    private function json(): string
    {
        return $this->file('a.json', '[{"a": 1}]');
    }

    private function written(Loader $loader): DataFrame
    {
        return self::native()->read($this->csv())->write($loader);
    }
}
