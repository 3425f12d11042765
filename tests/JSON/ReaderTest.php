<?php

declare(strict_types=1);

namespace Flow\Tests\JSON;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class ReaderTest extends JsonTestCase
{
    public static function layouts(): iterable
    {
        yield 'lines' => ['lines', "{\"a\":1}\n{\"a\":2}\n"];
        yield 'no final line break' => ['lines', "{\"a\":1}\n{\"a\":2}"];
        yield 'CRLF and blank lines' => ['lines', "\r\n {\"a\" : 1}\r\n \t\r\n{\"a\":2}\r\n\r\n"];
        yield 'lines with a BOM' => ['lines', "\u{FEFF}{\"a\":1}\n{\"a\":2}"];
        yield 'a key repeated with its value' => ['lines', "{\"a\":1,\"a\":1}\n{\"\\u0061\":2}"];
        yield 'CR' => ['lines', "{\"a\":\r1}\r\r{\"a\":2}\r"];
        yield 'files with a BOM joined' => ['lines', "\u{FEFF}{\"a\":1}\n\u{FEFF}{\"a\":2}\n"];
        yield 'an array as lines' => ['lines', "[\n {\"a\":1},\n {\"a\":2}\n]\n"];
        yield 'indented objects as lines' => ['lines', "{\r\n  \"a\": 1\r\n}\r\n{\r\n  \"a\": 2\r\n}\r\n"];
        yield 'lines as a document' => ['document', "{\"a\":1}\n{\"a\":2}\n"];
        yield 'two arrays' => ['document', '[{"a":1}][{"a":2}]'];
        yield 'an array' => ['document', '[{"a":1},{"a":2}]'];
        yield 'an indented array with a BOM' => [
            'document',
            "\u{FEFF}[\r\n {\r\n  \"a\": 1\r\n } ,\r\n {\"a\":2}\r\n]\r\n",
        ];
        yield 'UTF-16' => ['document', mb_convert_encoding("\u{FEFF}[{\"a\":1},{\"a\":2}]", 'UTF-16LE', 'UTF-8')];
    }

    /** @dataProvider layouts */
    #[DataProvider('layouts')]
    public function test_the_layout_does_not_change_the_rows(string $kind, string $content): void
    {
        self::assertSame([['a' => 1], ['a' => 2]], self::rows($this->{$kind}($content)));
    }

    public function test_lines_that_end_with_cr_are_not_one_long_record(): void
    {
        $source = $this->lines(str_repeat("{\"a\":1}\r", 50_000))->withMaxRecordBytes(100);

        self::assertSame(50_000, self::flow()->read($source)->count());
    }

    public function test_empty_files_have_no_rows(): void
    {
        self::assertSame([], self::rows($this->lines('', ' ')));
        self::assertSame([], self::rows($this->document('')));
        self::assertSame([], self::rows($this->document(' [ ] ')));
    }

    public function test_a_document_that_is_one_object_is_one_row(): void
    {
        self::assertSame([['a' => 1, 2024 => 'x']], self::rows($this->document('{"a":1,"2024":"x"}')));
    }

    public function test_brackets_and_escapes_in_strings_survive_any_cut_between_reads(): void
    {
        $rows = array_map(
            static fn(int $id) => ['id' => $id, 'text' => str_repeat('\\"]}[{,', 2000 + $id)],
            range(1, 60),
        );

        self::assertSame($rows, self::rows($this->document(json_encode($rows))));
        self::assertSame($rows, self::rows($this->lines(...array_map(json_encode(...), $rows))));
    }

    public function test_an_array_is_never_in_memory_whole(): void
    {
        $path = $this->file(
            'big.json',
            '{"before":['
            . str_repeat('"' . str_repeat('x', 999) . '",', 8000)
            . '0],"rows":['
            . str_repeat('{"a":"' . str_repeat('x', 999) . '"},', 16_000)
            . '{"a":""}]}',
        );
        $frame = self::flow()->read(from_json($path, '/rows', schema(str_schema('a')))->withBatchSize(100));
        memory_reset_peak_usage();
        $before = memory_get_usage();

        self::assertSame(16_001, iterator_count($frame->getEachAsArray()));
        self::assertLessThan(6 << 20, memory_get_peak_usage() - $before);
    }

    public static function pointers(): iterable
    {
        yield 'an array' => ['/data/items', false, [['id' => 1], ['id' => 2]]];
        yield 'an index' => ['/data/items/1', false, [['id' => 2]]];
        yield 'escapes' => ['/a~1b~0', false, [['id' => 3]]];
        yield 'every element' => ['/pages/-/rows', false, [['id' => 4], ['id' => 5]]];
        yield 'as a column' => ['/tags', true, [['/tags' => 'x'], ['/tags' => 'y']]];
    }

    /** @dataProvider pointers */
    #[DataProvider('pointers')]
    public function test_a_pointer_picks_the_rows(string $pointer, bool $asColumn, array $expected): void
    {
        $json =
            '{"tags":["x","y"],"data":{"n":"]","items":[{"id":1},{"id":2}]},"a/b~":{"id":3},'
            . '"pages":[{"rows":[{"id":4}]},{"rows":[]},{"rows":[{"id":5}]}]}';

        self::assertSame($expected, self::rows($this->document($json)->withPointer($pointer, $asColumn)));
        self::assertSame(
            [...$expected, ...$expected],
            self::rows($this->lines($json, $json)->withPointer($pointer, $asColumn)),
        );
    }

    public function test_a_pointer_that_leads_nowhere_is_refused(): void
    {
        self::assertUnreadable('nothing at the pointer "/rows"', $this->document('{"data":[]}')->withPointer('/rows'));
        self::assertUnreadable(
            'line 2: there is nothing',
            $this->lines('{"rows":{"a":1}}', '{}')->withPointer('/rows'),
        );
        self::assertFails(InvalidArgumentException::class, 'slash', fn() => $this->document('')->withPointer('rows'));
    }

    public function test_archives_and_streams_are_read_and_written(): void
    {
        $rows = [['a' => 1], ['a' => 2]];

        foreach ([[from_json(...), to_json(...)], [from_json_lines(...), to_json_lines(...)]] as $index => [
            $from,
            $to,
        ]) {
            foreach (extension_loaded('flow_php') ? ['gz', 'zst'] : ['gz'] as $archive) {
                $path = $this->path("{$index}{$archive}/rows.json.{$archive}");
                self::flow()->read(from_array($rows))->write($to($path))->run();

                self::assertContains(substr(file_get_contents($path), 0, 2), ["\x1F\x8B", "\x28\xB5"]);
                self::assertSame($rows, self::rows($from(dirname($path))));
            }

            $stream = fopen('php://memory', 'w+');
            self::flow()->read(from_array($rows))->write($to($stream))->run();
            rewind($stream);

            self::assertSame($rows, self::rows($from($stream)));
        }
    }
}
