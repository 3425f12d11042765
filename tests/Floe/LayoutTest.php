<?php

declare(strict_types=1);

namespace Flow\Tests\Floe;

use Flow\ETL\Values\Schema\Metadata;
use Flow\Tests\Support\EveryType;

use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\map_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Floe\DSL\floe_options;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_null;
use function Flow\Types\DSL\type_string;

final class LayoutTest extends FloeTestCase
{
    public function test_the_bytes_are_those_of_the_documented_layout(): void
    {
        $rows = [['id' => 1, 'name' => 'ab'], ['id' => 2, 'name' => null]];
        $bytes = file_get_contents($this->floe('a.floe', $rows, schema(int_schema('id'), str_schema('name', true))));
        $directory = pack('V*', 2, 2, 5, ...[2, 0, 2, 1], ...[0, 0, 0, 24, 24, 9, 40, 20, 64, 10]) . "\0\0\0\0";
        $buffers = pack('P3', -1, 1, 2) . pack('PCx7', -1, 1) . pack('PV3x4', -1, 0, 2, 2) . pack('Pa8', -1, 'ab');
        $footer = self::footer($bytes);

        self::assertSame([72, 80], [strlen($directory), strlen($buffers)]);
        self::assertSame(
            bin2hex(
                "FLOE\x03\x00\x05" . pack('V', 156) . $directory . $buffers . pack('V', crc32($directory . $buffers)),
            ),
            bin2hex(substr($bytes, 0, 167)),
        );
        self::assertSame("\x06" . pack('V', strlen($bytes) - 172), substr($bytes, 167, 5));
        self::assertStringEndsWith(
            pack('V2', crc32("FLOE\x03\x00" . substr($bytes, 172, -12)), strlen($bytes) - 180) . 'FLOE',
            $bytes,
        );
        self::assertSame(['version', 'writer', 'schema', 'sections', 'statistics', 'metadata'], array_keys($footer));
        self::assertSame([['offset' => 6, 'rowCount' => 2]], $footer['sections']);
        self::assertSame(['rows' => 2, 'byteSize' => 161, 'nullColumns' => []], $footer['statistics']);
    }

    public function test_nested_columns_have_their_nodes_in_pre_order(): void
    {
        $schema = schema(
            map_schema('map', type_map(type_string(), type_list(type_integer()))),
            definition_from_type('nothing', type_null()),
        );
        $bytes = file_get_contents($this->floe('a.floe', [['map' => ['a' => [1, 2], 'b' => [3]]]], $schema));

        self::assertSame([1, 6, 10, ...[1, 0, 2, 0, 2, 0, 2, 0, 3, 0, 1, 1]], array_values(unpack('V15', $bytes, 11)));
    }

    public function test_the_golden_files_still_open(): void
    {
        foreach ([from_floe(self::VERSION_2), from_floe(self::VERSION_3)] as $source) {
            self::assertTrue(EveryType::schema()->isSame($source->schema()));
            self::assertSame(['kept' => true], $source->metadata()->normalize());
            self::assertSame(
                EveryType::exactly(self::flow()->read(from_array(EveryType::rows(), EveryType::schema()))),
                EveryType::exactly(self::flow()->read($source)),
            );
        }
    }

    public function test_every_backend_writes_the_golden_file(): void
    {
        self::assertFileEquals(self::VERSION_3, $this->floe(
            'a.floe',
            EveryType::rows(),
            EveryType::schema(),
            Metadata::with('kept', true),
        ));
    }

    public function test_the_bytes_do_not_depend_on_the_batches(): void
    {
        $rows = array_map(static fn(int $id) => ['id' => $id, 'text' => str_repeat('x', $id % 1500)], range(1, 9000));
        self::flow()
            ->read(from_array($rows)->withBatchSize(77))
            ->write(to_floe($this->path('b.floe'), options: floe_options(1)))
            ->run();

        self::assertSame(md5_file($this->floe('a.floe', $rows)), md5_file($this->path('b.floe')));
    }
}
