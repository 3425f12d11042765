<?php

declare(strict_types=1);

namespace Flow\Tests\Arrow;

use Flow\ETL\Adapter\Arrow\IO\ArrowExtractor;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\Arrow\from_arrow;
use function Flow\ETL\Adapter\Arrow\to_arrow;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

/** The files in samples/ are from pyarrow and Polars; samples.py writes them. */
final class ReaderTest extends FlowTestCase
{
    private const LONG = 'longer than twelve bytes, żółć';

    protected function setUp(): void
    {
        self::requireExtension();
    }

    public function test_every_layout_is_read_from_files_and_streams_packed_or_not(): void
    {
        $expected = [
            'int8' => ['integer', -128, 127],
            'uint64' => ['decimal(20,0)', '0', '18446744073709551615'],
            'float32' => ['float', 0.1, -2.5],
            'decimal32' => ['decimal(5,2)', '-1.50', '999.99'],
            'decimal64' => ['decimal(12,1)', '0.1', '7.0'],
            'decimal256' => ['decimal(30,0)', '1' . str_repeat('0', 29), '-1'],
            'string' => ['string', '', self::LONG],
            'large_string' => ['string', 'a', self::LONG],
            'string_view' => ['string', 'a', self::LONG],
            'large_binary' => ['binary', "\xFF", ''],
            'fixed' => ['binary', 'ab', "\0\xFF"],
            'uuid' => ['uuid', '00000000-0000-0000-0000-000000000001', '00000000-0000-0000-0000-000000000002'],
            'json' => ['json', '[1]', '{}'],
            'date64' => ['date', '1969-12-31T00:00:00+00:00', '2024-02-29T00:00:00+00:00'],
            'seconds' => ['datetime', '2024-07-01T02:00:00+02:00', '1970-01-01T01:00:00+01:00'],
            'time32' => ['time', '00:00:00', '23:59:59'],
            'duration' => ['time', '-25:00:00', '00:00:00.000001'],
            'dictionary' => ['string', 'b', 'a'],
            'runs' => ['string', self::LONG, 'x'],
            'large_list' => ['list', ['a', null], []],
            'fixed_list' => ['list', [1, 2], [3, null]],
            'list_view' => ['list', ['b', 'c'], ['a', 'b']],
            'hidden_items' => ['list', [1], [4]],
            'map' => ['map', [7 => 'a'], []],
            'structure' => ['structure', ['word' => 'w', 'n' => 1], ['word' => null, 'n' => null]],
            'nothing' => ['null', null, null],
        ];

        foreach (['layouts.arrow', 'layouts-lz4.feather', 'layouts-zstd.arrows'] as $name) {
            $frame = self::sample($name);

            self::assertSame(array_keys($expected), $frame->schema()->names());

            foreach ($expected as $column => [$type, $first, $last]) {
                $isObject = in_array($type, ['uuid', 'json', 'date', 'datetime', 'time'], true);
                $values = $frame->select(['v' => $isObject ? ref($column)->cast('string') : ref($column)]);

                self::assertStringStartsWith($type, str_replace(
                    ' ',
                    '',
                    $frame->schema()->get($column)->type()->toString(),
                ));
                self::assertSame([$first, null, $last], array_column($values->toArray(), 'v'), "{$name}: {$column}");
                self::assertSame([['v' => $last]], $values->offset(2)->toArray(), "{$name}: {$column}");
            }
        }
    }

    public function test_dictionaries_may_grow_and_in_a_stream_be_replaced(): void
    {
        $words = static fn(DataFrame $frame) => implode('', array_column($frame->toArray(), 'word'));

        self::assertSame('aabaca', $words(self::sample('deltas.arrow')));
        self::assertSame('aabacz', $words(self::sample('replaced.arrows')));
        self::assertSame('ac', $words(self::sample('replaced.arrows')->offset(3)->limit(2)));
        self::assertSame('ba', $words(self::sample('before-0.15.arrows')));
        self::assertSame(6, self::sample('replaced.arrows')->count());
    }

    public function test_the_categories_and_the_views_of_polars_are_text(): void
    {
        self::assertSame(
            [
                ['kind' => 'b', 'size' => 'S', 'tags' => [self::LONG]],
                ['kind' => null, 'size' => 'L', 'tags' => null],
                ['kind' => 'a', 'size' => null, 'tags' => []],
            ],
            self::sample('polars.arrow')->toArray(),
        );
    }

    public function test_a_column_that_no_type_holds_can_be_left_out(): void
    {
        self::assertFails(
            SchemaMismatchException::class,
            ['union.arrow', '"either"', 'withColumns()'],
            self::sample('union.arrow')->fetch(...),
        );
        self::assertSame(
            [['id' => 5]],
            self::flow()
                ->read(from_arrow(__DIR__ . '/samples/union.arrow', ['id']))
                ->toArray(),
        );
    }

    public function test_a_batch_past_the_limit_is_refused_before_it_is_unpacked(): void
    {
        $zeros = self::flow()->read(from_arrow(__DIR__ . '/samples/zeros.arrow')->withMaxBatchBytes(1 << 20));

        self::assertFails(
            InvalidFileFormatException::class,
            ['zeros.arrow', 'withMaxBatchBytes()'],
            $zeros->fetch(...),
        );
        self::assertSame([['id' => 1]], $zeros->select('id')->toArray());
        self::assertFails(
            InvalidFileFormatException::class,
            'withMaxBatchBytes()',
            self::sample('nulls.arrow')->fetch(...),
        );
    }

    public function test_several_files_match_by_name_and_widen(): void
    {
        foreach (['a.arrow' => ['n' => 1, 's' => 'x'], 'b.arrows' => ['more' => true, 'n' => 2.5]] as $name => $row) {
            self::flow()
                ->read(from_array([$row]))
                ->write(to_arrow($this->path("in/{$name}")))
                ->run();
        }

        $read = static fn(ArrowExtractor $source) => self::flow()->read($source)->toArray();

        self::assertSame(
            [['n' => 1.0, 's' => 'x', 'more' => null], ['n' => 2.5, 's' => null, 'more' => true]],
            $read(from_arrow($this->path('in'))),
        );
        self::assertSame(
            [['n' => '1'], ['n' => '2.5']],
            $read(from_arrow($this->path('in'))->withSchema(schema(str_schema('n')))),
        );
    }

    public function test_a_file_that_is_cut_doubled_or_foreign_says_so(): void
    {
        [$file, $stream] = array_map(static fn(string $name) => file_get_contents(
            __DIR__ . "/samples/{$name}",
        ), ['deltas.arrow', 'replaced.arrows']);

        foreach ([
            'breaks off before its footer' => substr($file, 0, -1),
            'breaks off)' => substr($stream, 0, -12),
            'no end mark' => substr($stream, 0, -8),
            'more bytes follow' => $stream . $stream,
            'it is empty' => '',
            'from_parquet()' => 'PAR1 and more',
            'version 1 of Feather' => 'FEA1 and more',
            'does not start with a schema' => "id,name\n1,a\n",
        ] as $reason => $bytes) {
            $source = from_arrow($this->file('bad.arrow', $bytes));

            foreach ([$source, (clone $source)->withSchema(schema(str_schema('word')))] as $each) {
                self::assertFails(
                    InvalidFileFormatException::class,
                    ['bad.arrow', $reason],
                    self::flow()->read($each)->fetch(...),
                );
            }
        }
    }

    private static function sample(string $name): DataFrame
    {
        return self::flow()->read(from_arrow(__DIR__ . "/samples/{$name}"));
    }
}
