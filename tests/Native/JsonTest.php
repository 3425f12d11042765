<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\ETL\Adapter\JSON\IO\Extractor\NativeSampler;
use Flow\ETL\Adapter\JSON\IO\Extractor\Sniffer;
use Flow\ETL\Flow;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Values\Column\RustBackend;
use Flow\Tests\Parity\Dice;
use Flow\Tests\Support\EveryType;
use Flow\Tests\Support\Mutations;
use Flow\Types\Types;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\to_array;

/** The engine's reader, sampler and writer of JSON give what PHP's do. */
final class JsonTest extends NativeTestCase
{
    private const TOKENS = [
        '"',
        '\\',
        '\\"',
        '{',
        '}',
        '[',
        ']',
        ',',
        ':',
        "\n",
        "\r",
        "\xFF",
        'null',
        '1e2',
        '},{',
        '],"items":[',
    ];

    /** Each list is one kind of value. */
    private const VALUES = [
        ['1', '-20', '0', '123456789012345'],
        ['9007199254740993', '9007199254740992', '1234567890123456789', '90071992547409930', '12345678901234567890'],
        ['1.5', '-0.25', '-0.0', '0.30000000000000004', '1e-7', '12.50'],
        ['0.12345678901234567891', '-10.000000000000000000001', '0.1000000000000000055511151231257827'],
        ['"12"', '"007"', '"34"', '"1.50"'],
        ['"-3"', '"-03"', '" 1"', '"1e3"', '".5"', '"1."', '"+inf"', '"1\\n"'],
        ['"1/2/2024"', '"31.12.1999 10:00"', '"3 Jan 2001"', '"01-02-2003"'],
        ['"2024-01-02"', '"1/2/2124"', '"1/2/20245"', '"12 Main St"', '"a"', '""'],
        ['true', 'false'],
        ['null', '[]', '{}'],
    ];

    public static function documents(): iterable
    {
        $compact = json_encode(self::records());
        $pretty = json_encode(self::records(), JSON_PRETTY_PRINT | JSON_UNESCAPED_UNICODE);

        yield 'compact' => [$compact, null];
        yield 'pretty' => ["\xEF\xBB\xBF{$pretty}\n", null];
        yield 'CRLF' => [str_replace("\n", "\r\n", $pretty), null];
        yield 'CR' => [str_replace("\n", "\r", $pretty), null];
        yield 'under names' => ["{\"a\":[{}],\"d\":{\"items\":{$pretty},\"n\":[{\"x\":1}]},\n\"z\":{}}", '/d/items'];
        yield 'under a position' => ["[{\"page\":1},{$compact},[{\"id\":0}]]", '/1'];
    }

    /** @dataProvider documents */
    #[DataProvider('documents')]
    public function test_an_array_is_read_natively_wherever_its_blocks_end(string $text, ?string $pointer): void
    {
        foreach (['a.json' => $text, 'a.json.gz' => gzencode($text)] as $name => $bytes) {
            $path = $this->file($name, $bytes);

            foreach ([1, 3, 16_384] as $morselRows) {
                $frame = static fn(Flow $flow) => $flow->read(from_json($path, $pointer));
                Outcome::assertSameRows($frame, $morselRows, $name);
                $native = $frame(data_frame(config_builder()->backend(new RustBackend())->morselRows($morselRows)));

                self::assertCount(12, $native->fetch());
                self::assertStringNotContainsString('in PHP', $native->explain()->toString(Stage::execution));
                self::assertSame([], $native->run(analyze: true)->declines());
            }
        }
    }

    public function test_damaged_arrays_give_the_rows_or_the_error_of_php(): void
    {
        $documents = array_values(iterator_to_array(self::documents()));
        $schema = self::native()
            ->read(from_json($this->file('a.json', $documents[0][0])))
            ->schema();

        foreach ($documents as $number => [$text, $pointer]) {
            foreach (Mutations::of($text, self::TOKENS) as $seed => $bytes) {
                if (($seed % count($documents)) !== $number) {
                    continue;
                }

                $dice = new Dice($seed);
                $path = $dice->chance(25) ? $this->file('a.json.gz', gzencode($bytes)) : $this->file('a.json', $bytes);
                $declared = $dice->chance(50) ? $schema : null;
                $frame = static fn(Flow $flow) => $flow->read(from_json($path, $pointer, $declared));
                Outcome::assertSameRows($frame, $dice->pick([1, 5, 20, 16_384]), "Document {$number}, seed {$seed}");
            }
        }
    }

    public function test_what_follows_an_array_may_hold_more_rows(): void
    {
        foreach ([
            ['[{"a":1}] [{"a":2}] {"a":3}',             null],
            ['{"d":[{"a":1}],"d":[{"a":2},{"a":3}]}',   '/d'],
            ['{"d":[]}{"d":[{"a":1},{"a":2},{"a":3}]}', '/d'],
        ] as [$text, $pointer]) {
            $rows = self::native()
                ->read(from_json($this->file('a.json', $text), $pointer))
                ->fetch();
            self::assertSame([['a' => 1], ['a' => 2], ['a' => 3]], $rows->toArray());
        }
    }

    public function test_the_sampler_finds_the_types_that_php_does(): void
    {
        foreach (Mutations::seeds() as $seed) {
            $dice = new Dice($seed);
            $makers = array_map(static fn() => self::maker($dice, 2), range(0, 3));
            $isArray = $dice->chance(50);

            foreach (['1', '2'] as $name) {
                $records = array_map(static fn() => self::object($makers, $dice), range(0, $dice->between(0, 12)));
                $odd = $dice->pick([
                    '',
                    '[1]',
                    '{"0":',
                    "{\"0\":\"\xFF\"}",
                    '{"0":1,"0":"a"}',
                    "{}\r{\"9\":1}",
                    '{"8":1} x',
                    '{"7":-0}',
                ]);
                array_splice($records, $dice->between(0, 3), 0, $dice->chance(25) ? [$odd] : []);
                $this->file(
                    "in/{$name}.json",
                    $isArray ? '[' . implode(",\n", $records) . ']' : implode("\n", $records),
                );
            }

            [$rows, $unites, $rejects] = [$dice->pick([3, 10, 100]), $dice->chance(30), $dice->chance(30)];
            Outcome::assertSame(
                function (Flow $flow) use ($isArray, $rows, $unites, $rejects): string {
                    $source = $isArray ? from_json($this->path('in')) : from_json_lines($this->path('in'));
                    $source->inferSchema(infer_schema()->sampleSize($rows)->unionByName($unites));
                    $set = [];

                    // With the types come their marks, such as why a text column must not be sorted.
                    return print_r(array_map(
                        static fn($column) => [
                            $column->name(),
                            $column->type()->toString(),
                            Types::misordering($column->type()),
                        ],
                        $flow
                            ->read($rejects ? $source->withCorruptedRecords(to_array($set)) : $source)
                            ->schema()
                            ->all(),
                    ), true);
                },
                16_384,
                "Seed {$seed}",
            );
        }
    }

    public function test_ordinary_files_are_sampled_without_the_sniffer(): void
    {
        $this->file('a.json', json_encode(['items' => self::records()], JSON_PRETTY_PRINT));
        $this->file('a.jsonl', implode("\r\n", [...array_map(json_encode(...), self::records()), '{"id":', '']));
        $code = sprintf(
            'require %s; Flow\ETL\Adapter\JSON\from_json("$argv[1]/a.json", "/items")->open(new %2$s())->schema();
            Flow\ETL\Adapter\JSON\from_json_lines("$argv[1]/a.jsonl")->open(new %2$s())->schema();
            echo json_encode([class_exists(%3$s::class, false), class_exists(%4$s::class, false)]);',
            var_export(dirname(__DIR__, 2) . '/vendor/autoload.php', true),
            RustBackend::class,
            NativeSampler::class,
            Sniffer::class,
        );

        self::assertSame('[true,false]', $this->alone($code));
    }

    public static function layouts(): iterable
    {
        foreach ([
            0,
            JSON_PRETTY_PRINT | JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES,
            JSON_INVALID_UTF8_SUBSTITUTE | JSON_PRETTY_PRINT,
        ] as $flags) {
            yield [$flags, false];
            yield [$flags, true];
        }
    }

    /** @dataProvider layouts */
    #[DataProvider('layouts')]
    public function test_arrays_are_written_with_the_bytes_of_php(int $flags, bool $inNewLines): void
    {
        $sound = EveryType::rows(finite: true);
        $to = static fn(mixed $path) => to_json($path, $flags, put_rows_in_new_lines: $inNewLines);

        foreach ([
            [],
            $sound,
            [...$sound, ['string' => "\xFF", 'json' => "{\n\"a\": [ ]}"], ...$sound],
        ] as $number => $rows) {
            $job = function (Flow $flow) use ($rows, $to): array {
                $frame = $flow->read(from_array($rows, EveryType::schema()));
                $stream = fopen('php://memory', 'w+');
                $frame = $frame
                    ->write($to($this->path('out/one.json'))->saveMode(overwrite()))
                    ->write($to($this->path('out/parts/{part}.json'))->withMaxRowsPerFile(3)->saveMode(overwrite()))
                    ->write($to($this->path('out/by/p.json'))->partitionBy('boolean')->saveMode(overwrite()))
                    ->write($to($stream));
                $frame->run();
                $files = glob($this->path('out') . '/{,*/,*/*/}*.json', GLOB_BRACE);

                return [stream_get_contents($stream, offset: 0), ...array_map(file_get_contents(...), $files)];
            };

            Outcome::assertSame($job, 2, "Rows {$number}");
            self::assertStringNotContainsString(
                'Loader writes in PHP',
                self::native()
                    ->read(from_array($sound, EveryType::schema()))
                    ->write($to($this->path('a.json')))
                    ->explain()
                    ->toString(Stage::execution),
            );
        }
    }

    private static function records(): array
    {
        return array_map(
            static fn(int $id) => [
                'id' => $id,
                'text' => ['},{"id":1}', 'ends in \\', '"]', 'żółć', str_repeat('\\"', 40), null][$id % 6],
                'mixed' => [[1, 'a b'], ['k' => [[], 1.5]]][$id % 2],
                'tags' => ($id % 3) === 0 ? [] : ['a' => 'x', 'b' => '{'],
                'owner' => ($id % 4) === 0 ? [] : ['name' => '[', 'age' => $id],
                'lines' => array_fill(0, $id % 3, ['sku' => 'a', 'price' => $id + 0.5]),
            ],
            range(1, 12),
        );
    }

    /** @return callable(): string gives values that are mostly of one kind */
    private static function maker(Dice $dice, int $depth): callable
    {
        $inner = $depth > 0 && $dice->chance(35)
            ? [self::maker($dice, $depth - 1), self::maker($dice, $depth - 1)]
            : null;
        $usual = array_merge(...array_map(
            static fn(array $kind) => $dice->some($kind, 3),
            $dice->some(self::VALUES, 2),
        ));
        $isList = $dice->chance(50);

        return static fn(): string => match (true) {
            $dice->chance(3) => $dice->pick($dice->pick(self::VALUES)),
            $inner === null => $dice->pick($usual),
            $isList => "[{$inner[0]()}, {$inner[0]()}]",
            default => self::object($inner, $dice),
        };
    }

    private static function object(array $makers, Dice $dice): string
    {
        $names = $dice->some(array_keys($makers), count($makers));

        return '{' . implode(',', array_map(static fn(int $name) => "\"{$name}\": {$makers[$name]()}", $names)) . '}';
    }
}
