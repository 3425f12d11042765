<?php

declare(strict_types=1);

namespace Flow\Tests\Text;

use Flow\ETL\Flow;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Extractor;
use Flow\Tests\Support\EveryType;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;
use Random\Engine\Mt19937;
use Random\Randomizer;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Text\from_text;
use function Flow\ETL\Adapter\Text\to_text;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class TextTest extends FlowTestCase
{
    public static function texts(): iterable
    {
        yield 'empty' => ['', []];
        yield 'only a byte order mark' => ["\u{FEFF}", []];
        yield 'one blank line' => ["\n", ['']];
        yield 'no last line break' => ["a\nb", ['a', 'b']];
        yield 'blank lines' => ["\na\n\n \nb\n\n", ['', 'a', '', '', 'b', '']];
        yield 'mixed line breaks' => ["a\r\nb\rc\n\r\n\rd\r", ['a', 'b', 'c', '', '', 'd']];
        yield 'white space' => ["  a \t\x0B\0\n\fb\f\n\u{A0}\n", ['  a', "\fb\f", "\u{A0}"]];
        yield 'byte order mark' => ["\u{FEFF}żółć\n", ['żółć']];
        yield 'UTF-16' => [mb_convert_encoding("\u{FEFF}żółć\r\nb\r\n", 'UTF-16LE', 'UTF-8'), ['żółć', 'b']];
        yield 'bytes that are not UTF-8' => ["caf\xE9\n", ["caf\xE9"]];
        yield 'end mark of DOS' => ["a\r\n\x1A", ['a']];
    }

    /** @dataProvider texts */
    #[DataProvider('texts')]
    public function test_each_line_is_a_row(string $text, array $lines): void
    {
        self::assertSame($lines, self::lines(from_text($this->file('in.txt', $text))));
        self::assertSame($lines, self::lines(from_text($this->file('in.txt.gz', gzencode($text)))));
    }

    public function test_lines_do_not_depend_on_where_blocks_end(): void
    {
        $random = new Randomizer(new Mt19937(1));
        $pieces = ['a', 'bc ', ' ', "\n", "\r", "\r\n", "\n\n", str_repeat('long', 20)];
        $flow = data_frame(self::config()->threads(3)->morselRows(1));

        foreach ([...range(1, 40), 30_000] as $length) {
            $text = implode('', array_map(static fn(): string => $pieces[$random->getInt(0, 7)], range(1, $length)));
            $lines = array_map(rtrim(...), preg_split('/\r\n?|\n/', preg_replace('/(?:\r\n?|\n)\z/', '', $text, 1)));

            self::assertSame($lines, self::lines(from_text($this->file('in.txt', $text)), $flow));
            self::assertSame($lines, self::lines(from_text($this->file('in.txt.gz', gzencode($text))), $flow));
        }
    }

    public function test_line_break_that_two_reads_share_counts_once(): void
    {
        $line = str_repeat('x', (64 << 10) - 1);

        self::assertSame([$line, 'b'], self::lines(from_text($this->file('in.txt', "{$line}\r\nb"))));
    }

    public function test_long_line_is_read_and_one_past_the_limit_is_refused(): void
    {
        $line = str_repeat('x', 9 << 20);
        $path = $this->file('in.txt', "a\n{$line}\nb\n");

        self::assertSame([1, 9 << 20, 1], array_map(strlen(...), self::lines(from_text($path))));

        $file = fopen($path, 'r+');
        ftruncate($file, 80 << 20);
        fclose($file);

        self::assertFails(
            CorruptedRecordException::class,
            ['line 4', '64 MiB'],
            static fn() => self::lines(from_text($path)),
        );
    }

    public function test_wide_encoding_without_a_mark_must_be_named(): void
    {
        $path = $this->file('in.txt', mb_convert_encoding("one\ntwo\n", 'UTF-16LE', 'UTF-8'));

        self::assertFails(
            CorruptedRecordException::class,
            'withEncoding(',
            static fn() => self::lines(from_text($path)),
        );
        self::assertSame(['one', 'two'], self::lines(from_text($path)->withEncoding('UTF-16LE')));
    }

    public function test_schema_can_only_rename_the_column(): void
    {
        $path = $this->file('in.txt', "1\n");
        $read = static fn(...$columns) => self::flow()
            ->read(from_text($path)->withSchema(schema(...$columns)))
            ->fetch()
            ->toArray();

        self::assertSame([['line' => '1']], $read(str_schema('line')));
        self::assertFails(InvalidArgumentException::class, 'one string', static fn() => $read(int_schema('text')));
        self::assertFails(
            InvalidArgumentException::class,
            'one string',
            static fn() => $read(str_schema('a'), str_schema('b')),
        );
    }

    public function test_every_line_gets_the_separator(): void
    {
        self::flow()
            ->read(from_array([['a' => '=1, "b" '], ['a' => null], ['a' => "c\nd"]]))
            ->write(to_text($this->path('default.txt')))
            ->write(to_text($this->path('windows.txt'), new_line_separator: "\r\n"))
            ->run();

        self::assertStringEqualsFile($this->path('default.txt'), "=1, \"b\" \n\nc\nd\n");
        self::assertStringEqualsFile($this->path('windows.txt'), "=1, \"b\" \r\n\r\nc\nd\r\n");
    }

    public function test_values_are_spelled_as_in_csv(): void
    {
        $frame = static fn() => self::flow()->read(from_array(EveryType::rows())->withSchema(EveryType::schema()));

        foreach ([
            'integer',
            'float',
            'odd_float',
            'boolean',
            'date',
            'local',
            'time',
            'zone',
            'uuid',
            'enum',
            'wide',
            'nothing',
        ] as $name) {
            $frame()
                ->select($name)
                ->write(to_text($this->path("{$name}.txt")))
                ->write(to_csv($this->path("{$name}.csv"), with_header: false))
                ->run();

            self::assertStringEqualsFile(
                $this->path("{$name}.txt"),
                str_replace('""', '', file_get_contents($this->path("{$name}.csv"))),
            );
        }
    }

    public function test_several_columns_and_nested_ones_are_refused_before_a_file_is_made(): void
    {
        $write = fn(array $row) => self::flow()
            ->read(from_array([$row]))
            ->write(to_text($this->path('out.txt')))
            ->run();

        self::assertFails(
            RuntimeException::class,
            ['the rows have 2', 'select()'],
            static fn() => $write(['a' => 1, 'b' => 2]),
        );
        self::assertFails(RuntimeException::class, 'column "a" is a list', static fn() => $write(['a' => [1]]));
        self::assertSame([], glob($this->path('*')));
    }

    private static function lines(Extractor $source, ?Flow $flow = null): array
    {
        return array_column(($flow ?? self::flow())->read($source)->fetch()->toArray(), 'text');
    }
}
