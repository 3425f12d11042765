<?php

declare(strict_types=1);

namespace Flow\Tests\JSON;

use Closure;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\Tests\Support\EveryType;
use Flow\Tests\Support\MemoryLimit;
use Flow\Tests\Support\Mutations;
use PHPUnit\Framework\Attributes\DataProvider;
use Throwable;

use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\to_array;

final class BadInputTest extends JsonTestCase
{
    private const TOKENS = [
        '"',
        '\\',
        '{',
        '}',
        '[',
        ']',
        ',',
        ':',
        "\n",
        "\0",
        "\xFF",
        '\u0000',
        '\ud800',
        'null',
        '1e999',
        '-',
        '99999999999999999999',
        '[]',
        '{}',
    ];

    public static function mistakes(): iterable
    {
        yield ['lines', "{\"a\":1}\n\n{\"a\":}", ['line 3', '{"a":} is not valid JSON']];
        yield ['lines', "{\"a\":1}\n[1]", ['line 2', 'expected an object, but found [1]']];
        yield ['lines', '{"a":1}{"a":2}', ['line 1', 'from_json()']];
        yield ['lines', "{\"a\":\"caf\xE9\"}", ['line 1', 'withEncoding(']];
        yield ['document', "{\"a\":1}\noops\n{\"a\":2}", ['line 2', 'from_json_lines()']];
        yield ['document', "[{\"a\":1},\n{\"a\":2}", ['line 2', 'ends in the middle']];
        yield ['document', "[{\"a\":1}\n{\"a\":2}]", ['line 2', 'expected "," or "]"']];
        yield ['lines', '{"a":["x"],"b":NaN}', ['no NaN']];
        yield ['lines', '{"a":1,}', ['a comma has no value']];
        yield ['lines', '{"a":[1,"x"] 2}', ['syntax error']];
        yield ['lines', "{\"a\":1},\n{\"a\":2}", ['line 1', 'a comma has no value']];
        yield ['lines', "```jsonl\n{\"a\":1}\n```", ['line 1', 'Markdown']];
        yield ['document', "```json\n[{\"a\":1}]\n```", ['line 1', 'Markdown']];
        yield ['lines', "{'a': 1}", ['straight double quotes']];
        yield ['lines', '{“a”: 1}', ['straight double quotes']];
        yield ['lines', '{"a": None}', ['only true, false and null']];
        yield ['lines', '{a: 1}', ['a name must be in quotes']];
        yield ['lines', "{\0\"\0a\0\"\0:\0001\0}\0", ["withEncoding('UTF-16LE')"]];
        yield ['document', "// exported\n[]", ['no comments']];
        yield ['document', '[{"a":1},]', ['no comma after the last value']];
        yield ['document', "[{\"a\":1},\n\n{\"a\":\n01}]", ['line 3', 'not valid JSON']];
    }

    /** @dataProvider mistakes */
    #[DataProvider('mistakes')]
    public function test_an_error_tells_where_and_what(string $kind, string $content, array $fragments): void
    {
        self::assertUnreadable([$this->path('data.json'), ...$fragments], $this->{$kind}($content));
    }

    public function test_rows_before_a_bad_record_come_first_and_a_limit_never_meets_it(): void
    {
        $source = $this->lines(str_repeat("{\"a\":1}\n", 40_000) . 'oops');

        self::assertSame(40_000, self::flow()->read($source)->limit(40_000)->fetch()->count());
        self::assertSame(320_000, self::assertUnreadable('line 40001', $source)->offset);
    }

    public function test_corrupted_records_are_rejected_whichever_columns_are_wanted(): void
    {
        $records = ['{"a":1,"b":1}', '{"a":2,"b":"x"}', '{a}', '{"a":4,"b":4}'];

        foreach ([
            [$this->lines(...$records), [14, 30]],
            [$this->document('[' . implode(",\n", $records) . ']'), [2, 3]],
        ] as [$source, $offsets]) {
            $bad = [];
            $source->withSchema(schema(int_schema('a'), int_schema('b')))->withCorruptedRecords(to_array($bad));

            self::assertSame([1, 4], self::flow()->read($source)->select('a')->fetch()->reduceToArray('a'));
            self::assertSame($offsets, array_column($bad, 'offset'));
            self::assertSame([2, 3], array_column($bad, 'line'));
            self::assertSame([$records[1], $records[2]], array_column($bad, 'record'));
            self::assertSame([null, null], array_column($bad, 'fields'));
        }
    }

    public function test_a_cut_off_document_fails_even_when_records_are_rejected(): void
    {
        $bad = [];

        self::assertUnreadable('complete', $this->document('[{"a":1},{"a"')->withCorruptedRecords(to_array($bad)));
    }

    public static function limits(): iterable
    {
        yield ['withMaxRecordBytes', 17];
        yield ['withMaxColumns', 2];
        yield ['withMaxDepth', 3];
    }

    /** @dataProvider limits */
    #[DataProvider('limits')]
    public function test_a_limit_is_exact_and_names_its_setting(string $method, int $needed): void
    {
        $record = '{"a":[[1]],"b":2}';

        foreach ([$this->lines($record), $this->document("[{$record}]")] as $source) {
            self::assertCount(1, self::rows($source->{$method}($needed)));
            self::assertUnreadable("{$method}()", $source->{$method}($needed - 1));
            self::assertFails(InvalidArgumentException::class, 'at least 1', static fn() => $source->{$method}(0));
        }
    }

    public function test_the_default_depth_limit_stops_endless_nesting(): void
    {
        $record = '{"a":' . str_repeat('[', 20_000) . str_repeat(']', 20_000) . '}';

        self::assertUnreadable('512 levels', $this->lines($record));
        self::assertUnreadable('512 levels', $this->document($record)->withSchema(schema(json_schema('a'))));
    }

    public function test_a_record_too_large_for_the_memory_limit_is_refused(): void
    {
        $swelling = $this->lines('{"a":[' . str_repeat('[0],', 500_000) . '0]}');
        $endless = $this->document('["' . str_repeat('x', 24 << 20));
        $harmless = from_json_lines($this->file('text.jsonl', '{"a":"' . str_repeat('[0],', 500_000) . '"}'));

        MemoryLimit::leaving(32 << 20, static function () use ($swelling, $endless, $harmless): void {
            self::assertUnreadable('memory_limit', $swelling);
            self::assertUnreadable('memory_limit', $endless);
            self::assertCount(1, self::rows($harmless));
        });
    }

    public function test_few_bytes_that_make_huge_rows_are_refused(): void
    {
        $keys = array_map(static fn(int $id) => "{\"k{$id}\":" . (($id % 2) === 0 ? '1}' : 'true}'), range(1, 5000));
        $wide = $this->lines(...$keys);
        $nested = $this->document(
            '{"a":[' . implode(',', array_slice($keys, 0, 250)) . str_repeat(',{}', 15_000) . ']}',
        );

        MemoryLimit::leaving(32 << 20, static function () use ($wide, $nested): void {
            // The extension's columns are outside memory_limit, so this is about the PHP backend alone.
            foreach ([$wide, $nested] as $source) {
                $frame = data_frame(config_builder()->backend(new PhpBackend()))->read($source);

                self::assertFails(
                    CorruptedRecordException::class,
                    ['memory_limit', 'withSchema()'],
                    $frame->fetch(...),
                );
            }
        });
    }

    public static function sources(): iterable
    {
        foreach (['lines' => to_json_lines(...), 'document' => to_json(...)] as $kind => $writer) {
            yield "{$kind}, inferred" => [$kind, $writer, false];
            yield "{$kind}, declared" => [$kind, $writer, true];
        }
    }

    /** @dataProvider sources */
    #[DataProvider('sources')]
    public function test_damaged_input_gives_rows_or_a_clear_error(
        string $kind,
        Closure $writer,
        bool $isDeclared,
    ): void {
        self::flow()
            ->read(from_array(EveryType::rows(finite: true), EveryType::schema()))
            ->write($writer($this->path('sound.json')))
            ->run();

        foreach (Mutations::of(file_get_contents($this->path('sound.json')), self::TOKENS) as $seed => $bytes) {
            $source = $this->{$kind}($bytes);

            try {
                $rows = self::rows($isDeclared ? $source->withSchema(EveryType::schema()) : $source);
            } catch (Throwable $failure) {
                self::assertContains(
                    $failure::class,
                    // A damaged key looks like a typo of the declared one.
                    [
                        CorruptedRecordException::class,
                        StreamException::class,
                        ...($isDeclared ? [SchemaMismatchException::class] : []),
                    ],
                    "Seed {$seed}: {$failure}",
                );

                continue;
            }

            // What was accepted is JSON to PHP's own parser too, with as many records.
            $json = $kind === 'lines'
                ? '[' . implode(',', array_filter(explode("\n", $bytes), trim(...))) . ']'
                : $bytes;
            self::assertCount(count($rows), $json === '' ? [] : json_decode($json, true), "Seed {$seed}");
        }
    }
}
