<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;
use Flow\Tests\Parity\Dice;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\to_array;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_time;
use function Flow\Types\DSL\type_uuid;

/**
 * The native reader against PHP's, with blocks so small that every construct gets cut somewhere.
 *
 * @group once
 */
#[Group('once')]
final class CSVReaderTest extends NativeTestCase
{
    private const SEPARATORS = [',', ';', "\t", '|', ' '];

    /** Records of three cells, in which a comma stands for the separator. */
    public static function records(): iterable
    {
        $long = str_repeat("looks,like,records\n", 12);

        yield 'quoted line breaks' => ["1,\"a\nb\",c\n2,\"{$long}\",d\n3,\"\r\n\",\"\r\"\n"];
        yield 'quotes that look like records' => ["1,\"\n\"\",x,\"\"\n\"\",y,\"\"\n\",c\n"];
        yield 'line endings' => ["1,a,b\r2,c,d\r\n3,e,f\n\r\r\n4,\"g\",\"h\"\r"];
        yield 'stray quotes' => ["1,5\",b\n2,a\"b\"c,d\"\"\n3,\"ok\",e\"\n"];
        yield 'doubled quotes' => ["1,\"\"\"\",\"\"\n2,\"a\"\"\"\"b\",\"\"\"\n\"\"\"\n"];
        yield 'padded quotes' => ["1, \"a,b\" ,  \"c\nd\"\n2,\"e\"  ,\"f\" \n"];
        yield 'padded numbers' => [" 1 ,a,b\n\"2\",c,d\n\" 3\",e,f\n"];
        yield 'blank lines' => ["1,a,b\n\n,,\n,\n,,,,,\n\"\",,\n"];
        yield 'line of spaces' => ["1,a,b\n  \n2,c,d\n"];
        yield 'line of a tab' => ["1,a,b\n\t\n2,c,d\n"];
        yield 'cells of whitespace' => ["1,a,b\n , , \n\t,\t,\t\n"];
        yield 'trailing separators' => ["1,a,b,\n2,c,d,,,\n3,,\n4,e,f,\"\"\n"];
        yield 'odd bytes' => ["1,\0,\xff\xfe\n2,\xef\xbb\xbf,\\\n3,\"\\\",\x1a\n"];
    }

    /** @dataProvider records */
    #[DataProvider('records')]
    public function test_awkward_records_read_alike(string $records): void
    {
        foreach (self::SEPARATORS as $separator) {
            $text = str_replace(
                ',',
                $separator,
                "id,a,b\n" . str_repeat("{$records}7,plain,row\n", 9) . rtrim($records, "\r\n"),
            );
            $source = from_csv($this->file('f.csv', $text), separator: $separator, enclosure: '"');

            self::assertReadAlike($source);
            self::assertReadAlike(
                $source->withEmptyToNull(false)->withSchema(schema(str_schema('b', true), int_schema('id', true))),
            );
        }
    }

    public static function badRecords(): iterable
    {
        foreach ([
            '1,a',
            '1,a,b,c',
            '1,"a"x,b',
            '1,"open,b',
            'x,a,b',
            '1.5,a,b',
            '9223372036854775808,a,b',
        ] as $record) {
            yield $record => [$record];
        }
    }

    /** @dataProvider badRecords */
    #[DataProvider('badRecords')]
    public function test_late_bad_record_gives_the_same_rows_and_error(string $record): void
    {
        $path = $this->file(
            'f.csv',
            "id,a,b\n" . str_repeat("1,\"two\nlines\",b\r\n", 300) . "{$record}\n" . str_repeat("2,a,b\n", 50),
        );
        $outcome = self::assertReadAlike(from_csv($path)->withSchema(schema(int_schema('id'), str_schema('a'))));

        self::assertCount(300, $outcome['rows']);
        self::assertStringContainsString('602', $outcome['error']);
    }

    public function test_very_long_record_reads_alike(): void
    {
        foreach ([100_000 => [64], 9_000_000 => [16_384]] as $bytes => $morsels) {
            $cell = str_repeat("a,\"\"b\"\"\nc", intdiv($bytes, 9));
            $path = $this->file(
                'f.csv',
                "id,text\n1,short\n2,\"{$cell}\"\n3," . str_repeat('x', $bytes) . "\n4,short\n",
            );

            self::assertCount(4, self::assertReadAlike(from_csv($path), $morsels)['rows']);
        }
    }

    public function test_random_bytes_read_alike(): void
    {
        $cells = ['', '', 'a', '1', ' ', '""', '"a,b"', "\"a\nb\"", "\"\r\"", '"a""b"', ' "a"', '"a" ', 'a"', "'a'"];

        for ($seed = 0; $seed < 300; $seed++) {
            $dice = new Dice($seed);
            $text = "a,b,c\n";

            for ($left = $dice->between(1, 40); $left > 0; $left--) {
                $text .= implode(',', [$dice->pick($cells), $dice->pick($cells), $dice->pick($cells)]);
                $text .= $dice->chance(2) ? $dice->pick(['"', ',', ',x', "\n\""]) : '';
                $text .= $dice->pick(["\n", "\n", "\r\n", "\r", "\n\n"]);
            }

            $separator = $dice->pick(self::SEPARATORS);
            $path = $this->file("{$seed}.csv", str_replace(',', $separator, $text));
            self::assertReadAlike(
                from_csv($path, separator: $separator, enclosure: $dice->pick(['"', '"', "'"])),
                [1, 3],
            );
        }
    }

    public function test_types_are_inferred_and_cells_parsed_alike(): void
    {
        $cells = [
            ...['0', '-7', '-0', '007', '+1', ' 1 ', '999999999999999', '9007199254740993', '9223372036854775808'],
            ...[
                '1.5',
                '1.500',
                '01.5',
                '.5',
                '5.',
                '-1e3',
                '1e999',
                '1e-999',
                'NAN',
                '-INF',
                '0.12345678901234567890123',
                '"1,5"',
            ],
            ...['TRUE', 'null', '2024-02-29', '2023-02-29', '0000-01-01', '2024-02-29T23:59:59.1234567+05:30'],
            ...[
                '2024-02-29 10:00',
                '2024-02-29 24:00:00',
                '2024-02-29T10:00:60Z',
                '13/02/2024',
                '10:00:00',
                '[1]',
                '""',
            ],
            '00000000-0000-4000-8000-00000000000A',
        ];

        // One column for each ordered pair of cells, as the native sampler keeps only the first of a kind.
        foreach ($cells as $first) {
            $header = implode(',', array_map(static fn(int $number): string => "c{$number}", array_keys($cells)));
            $rows = [$header, implode(',', array_fill(0, count($cells), $first)), implode(',', $cells)];

            self::assertReadAlike(from_csv($this->file('f.csv', implode("\n", $rows)), separator: ','), [16_384]);
        }

        // Alone, since one odd cell hands its whole block to PHP.
        $types = [
            type_integer(),
            type_float(),
            type_decimal(10, 2),
            type_boolean(),
            type_date(),
            type_datetime('Asia/Tokyo'),
            type_time(),
            type_uuid(),
            type_json(),
        ];

        foreach ($cells as $cell) {
            foreach ($types as $type) {
                $schema = schema(definition_from_type('value', $type, true));
                self::assertReadAlike(
                    from_csv($this->file('f.csv', "value\n{$cell}\n"), separator: ',', schema: $schema),
                    [16_384],
                );
            }
        }
    }

    public function test_random_regional_columns_are_inferred_and_read_alike(): void
    {
        foreach (self::seeds() as $seed) {
            $rejects = [];
            $dice = new Dice($seed);
            $cells = new SpelledCells($dice);
            [$point, $day, $time] = [$dice->pick(['.', ',']), $cells->dateFormat(false), $cells->dateFormat(true)];
            $columns = [
                'a' => $cells->numbers($point),
                'b' => $cells->numbers($point),
                'day' => $cells->dates($day),
                'time' => $cells->dates($time),
            ];
            $text = $cells->csv($columns, $dice->between(2, 60), $dice->pick([0, 1, 4]));
            $source = from_csv($this->file("{$seed}.csv", $dice->chance(20) ? gzencode($text) : $text));
            $source = $dice->chance(30) ? $source->withDecimalSeparator($point) : $source;
            $source = $dice->chance(30) ? $source->withDateFormat($day) : $source;
            $source = $dice->chance(30) ? $source->withDateTimeFormat($time, 'time') : $source;
            $source = $dice->chance(20) ? $source->inferSchema(infer_schema()->sampleSize(20)) : $source;

            self::assertReadAlike(
                $dice->chance(40) ? $source->withCorruptedRecords(to_array($rejects)) : $source,
                [16_384],
            );
        }
    }

    /** With rejects, a cell that the engine declines does not take the others to PHP. */
    public function test_random_regional_cells_of_declared_types_read_alike(): void
    {
        foreach (self::seeds() as $seed) {
            $rejects = [];
            $dice = new Dice($seed);
            $cells = new SpelledCells($dice);
            $isNumber = $dice->chance(40);
            $format = $isNumber ? $dice->pick(['.', ',']) : $cells->dateFormat($hasTime = $dice->chance(60));
            $type = $dice->pick(
                $isNumber
                    ? [type_integer(), type_float(), type_decimal(20, 3)]
                    : [type_date(), type_datetime(), type_datetime('Europe/Warsaw')],
            );
            $columns = [
                'id' => static fn() => '1',
                'a' => $isNumber ? $cells->numbers($format) : $cells->dates($format),
            ];
            $isGiven = $dice->chance(60);
            $source = from_csv(
                $this->file("{$seed}.csv", $cells->csv($columns, 100, $isGiven ? 50 : 6)),
                schema: schema(int_schema('id'), definition_from_type('a', $type, true)),
            )->withCorruptedRecords(to_array($rejects));

            self::assertReadAlike(match (true) {
                !$isGiven => $source,
                $isNumber => $source->withDecimalSeparator($format),
                $hasTime => $source->withDateTimeFormat($format),
                default => $source->withDateFormat($format),
            }, [16_384]);
        }
    }

    public function test_sample_ends_at_the_same_row(): void
    {
        foreach (["\n", "\r\n", "\r"] as $break) {
            $path = $this->file(
                'f.csv',
                "id,text{$break}" . str_repeat("1,\"a{$break}b\"{$break}{$break}", 49) . "1.5,c{$break}x,d{$break}",
            );

            foreach ([49, 50, 51, 52] as $rows) {
                self::assertReadAlike(from_csv($path)->inferSchema(infer_schema()->sampleSize($rows)), [2]);
            }
        }

        // Past both default bounds, so the count of rows is an estimate from the sample.
        $path = $this->file(
            'large.csv',
            "id,text\r\n" . str_repeat('1,' . str_repeat('x', 150) . "\r\n2,\"a\nb\"\r\n", 30_000),
        );

        foreach ([from_csv($path), from_csv($path)->withEncoding('ISO-8859-2')] as $source) {
            self::assertEquals(
                $source->open(new PhpBackend())->statistics(),
                $source->open(new RustBackend())->statistics(),
            );
        }
    }

    private static function seeds(): array
    {
        $seeds = getenv('FLOW_CSV_SEEDS');

        return range(...array_map(intval(...), explode('-', $seeds === false ? '1-80' : $seeds)));
    }

    private static function assertReadAlike(CSVExtractor $source, array $morsels = [1, 2, 5, 16_384]): array
    {
        $expected = self::outcome($source, config_builder()->backend(new PhpBackend()));

        foreach ($morsels as $rows) {
            self::assertSame(
                $expected,
                self::outcome($source, config_builder()->backend(new RustBackend())->threads(3)->morselRows($rows)),
                "{$source->uri()} with morsels of {$rows} rows",
            );
        }

        return $expected;
    }

    private static function outcome(CSVExtractor $source, ConfigBuilder $config): array
    {
        $outcome = [];

        try {
            $frame = data_frame($config)->read($source);
            $outcome['schema'] = print_r($frame->schema(), true);
            $outcome['statistics'] = serialize($source->open($config->build()->backend())->statistics());

            foreach ($frame->getEachAsArray() as $row) {
                $outcome['rows'][] = serialize($row);
            }
        } catch (Exception $failure) {
            $outcome['error'] = $failure::class . ": {$failure->getMessage()}";
        }

        return $outcome;
    }
}
