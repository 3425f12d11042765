<?php

declare(strict_types=1);

namespace Flow\Tests\JSON;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;

final class ExportTest extends JsonTestCase
{
    public function test_a_name_of_another_format_is_refused(): void
    {
        foreach (['stock.xlsx', 'stock.CSV.gz', 'stock.parquet'] as $name) {
            self::assertFails(
                InvalidArgumentException::class,
                [$name, 'with .json'],
                fn() => to_json($this->path($name)),
            );
            self::assertFails(
                InvalidArgumentException::class,
                [$name, 'with .jsonl'],
                fn() => to_json_lines($this->path($name)),
            );
        }

        self::assertFails(
            InvalidArgumentException::class,
            'to_json_lines()',
            fn() => to_json($this->path('stock.jsonl')),
        );
    }

    public function test_floats_get_their_shortest_digits_whatever_the_settings(): void
    {
        $line = '{"rate":0.1,"rates":[1234.56789012345],"mixed":[2.718281828459045,"e"]}';

        foreach (['5', '17'] as $digits) {
            $before = [self::set('precision', $digits), self::set('serialize_precision', $digits)];

            try {
                self::flow()
                    ->read(from_array([json_decode($line, true)]))
                    ->write(to_json_lines($this->path("{$digits}.jsonl")))
                    ->write(to_json($this->path("{$digits}.json")))
                    ->run();
            } finally {
                self::set('precision', $before[0]);
                self::set('serialize_precision', $before[1]);
            }

            self::assertStringEqualsFile($this->path("{$digits}.jsonl"), "{$line}\n");
            self::assertStringEqualsFile($this->path("{$digits}.json"), "[{$line}]");
        }
    }

    public function test_a_result_with_no_rows_reads_back_alone_and_among_other_files(): void
    {
        foreach ([
            'json' => [to_json(...), from_json(...)],
            'jsonl' => [to_json_lines(...), from_json_lines(...)],
        ] as $type => [$to, $from]) {
            self::flow()
                ->read(from_array([['id' => 4]]))
                ->write($to($this->path("{$type}/b.{$type}")))
                ->filter(ref('id')->equals(5))
                ->write($to($empty = $this->path("{$type}/a.{$type}")))
                ->run();

            self::assertSame([], self::rows($from($empty)));
            self::assertSame([], self::rows($from($empty)->withSchema(schema(int_schema('id')))));
            self::assertSame([['id' => 4]], self::rows($from($this->path($type))));
        }
    }

    private static function set(string $setting, string $value): string
    {
        // @mago-expect lint:no-ini-set
        return (string) ini_set($setting, $value);
    }
}
