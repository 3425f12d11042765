<?php

declare(strict_types=1);

namespace Flow\Tests\JSON;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Values\Schema;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\DSL\binary_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\map_schema;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_map;

final class WriterTest extends JsonTestCase
{
    public function test_rows_are_framed_however_they_are_batched(): void
    {
        $rows = [['a' => 1], ['a' => 2], ['a' => 3]];

        self::assertSame('[{"a":1},{"a":2},{"a":3}]', $this->written($rows, to_json(...)));
        self::assertSame("[\n{\"a\":1},\n{\"a\":2},\n{\"a\":3}\n]", $this->written($rows, static fn($path) => to_json(
            $path,
            put_rows_in_new_lines: true,
        )));
        self::assertSame("{\"a\":1}\n{\"a\":2}\n{\"a\":3}\n", $this->written($rows, static fn($path) => to_json_lines(
            $path,
        )->withFlags(JSON_PRETTY_PRINT)));
    }

    public static function flags(): iterable
    {
        yield [0];
        yield [JSON_PRETTY_PRINT];
        yield [JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION];
        yield [JSON_NUMERIC_CHECK | JSON_FORCE_OBJECT | JSON_HEX_TAG];
    }

    /** @dataProvider flags */
    #[DataProvider('flags')]
    public function test_flags_work_as_in_json_encode(int $flags): void
    {
        $row = [
            'a/é' => '<"[ż],\\',
            7 => '12',
            'f' => [1.0, 1.0e25, 0.1 + 0.2],
            'n' => null,
            's' => ['x' => [true], 'y' => 1],
        ];

        self::assertSame('[' . json_encode($row, $flags) . ']', $this->written([$row], static fn($path) => to_json(
            $path,
            $flags,
        )));
    }

    public function test_values_are_spelled_so_that_they_keep_everything(): void
    {
        $schema = schema(
            datetime_schema('at'),
            decimal_schema('price', 5, 2),
            binary_schema('bytes'),
            json_schema('json'),
            map_schema('map', type_map(type_integer(), type_date())),
        );
        $row = [
            'at' => '2024-01-02 03:04:05.5',
            'price' => '1.50',
            'bytes' => "\xFE",
            'json' => "{\n \"a b\": 1.10\n}",
            'map' => ['2024-01-02'],
        ];

        self::assertSame('{"at":"2024-01-02T03:04:05.500000+00:00","price":"1.50","bytes":"\/g==","json":{"a b":1.10},"map":{"0":"2024-01-02"}}'
        . "\n", $this->written([$row], to_json_lines(...), $schema));
        self::assertStringMatchesFormat('{"at":"03:04",%s"map":{"0":"02.01"}}', $this->written(
            [$row],
            static fn($path) => to_json_lines($path)->withDateTimeFormat('H:i')->withDateFormat('d.m'),
            $schema,
        ));
    }

    public function test_what_json_cannot_hold_is_refused_by_column_and_row(): void
    {
        $good = ['text' => 'a', 'numbers' => [1.5]];

        self::assertFails(
            RuntimeException::class,
            ['column "numbers", row 3', 'NaN'],
            fn() => $this->written([$good, $good, $good, ['numbers' => [NAN]] + $good], to_json(...)),
        );
        self::assertFails(
            RuntimeException::class,
            ['column "text", row 2', 'UTF-8', 'binary'],
            fn() => $this->written([$good, $good, ['text' => "\xFF"] + $good], to_json_lines(...)),
        );
        self::assertSame(['.', '..'], scandir($this->path()));
    }

    public function test_a_stream_gets_an_empty_array_for_no_rows(): void
    {
        $stream = fopen('php://memory', 'w+');
        self::flow()
            ->read(from_array([['a' => 1]]))
            ->limit(0)
            ->write(to_json($stream))
            ->run();

        self::assertSame('[]', stream_get_contents($stream, offset: 0));
    }

    public function test_lines_have_no_choice_of_layout(): void
    {
        self::assertFails(
            InvalidArgumentException::class,
            'to_json()',
            static fn() => to_json_lines('rows.jsonl')->withRowsInNewLines(true),
        );
    }

    private function written(array $rows, Closure $loader, ?Schema $schema = null): string
    {
        self::flow()
            ->read(from_array($rows, $schema)->withBatchSize(2))
            ->write($loader($this->path('out.json'))->saveMode(overwrite()))
            ->run();

        return file_get_contents($this->path('out.json'));
    }
}
