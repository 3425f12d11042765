<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\Tests\Support\OrdinaryValues;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\DSL\coalesce;
use function Flow\ETL\DSL\collect;
use function Flow\ETL\DSL\collect_unique;
use function Flow\ETL\DSL\concat;
use function Flow\ETL\DSL\concat_ws;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\corr;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\current_row;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\first;
use function Flow\ETL\DSL\greatest;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\last;
use function Flow\ETL\DSL\least;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\max_by;
use function Flow\ETL\DSL\multiset_hash;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\now;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\preceding;
use function Flow\ETL\DSL\quantile;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_hash;
use function Flow\ETL\DSL\row_number;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\sprintf;
use function Flow\ETL\DSL\structure;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_timezone;
use function Flow\ETL\DSL\uuid_v4;
use function Flow\ETL\DSL\when;
use function Flow\ETL\DSL\window;
use function Flow\Types\DSL\type_binary;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_time;
use function Flow\Types\DSL\type_uuid;

/** PHP gives the same results as a kernel that declines, so only these counts show that a kernel works. */
final class DeclinesTest extends NativeTestCase
{
    /** A cell, its type, and any setting that it needs. */
    public static function regionalCells(): iterable
    {
        foreach (['-1.234,5', '12,5', '1 234,56', '(1,234.50)', '1.234,50-', "1'234.5", '12,34,567.8'] as $cell) {
            yield $cell => [$cell, type_float()];
        }

        foreach (['31.01.2024', '1/31/2024', '2024/01/31', '31 Jan 2024', 'January 31st, 2024'] as $cell) {
            yield $cell => [$cell, type_date()];
        }

        foreach (['31.01.2024 10:30', '1/31/2024 1:30:15 PM', '2024-01-31 10:30', '2024-01-31 10:30:15+01'] as $cell) {
            yield $cell => [$cell, type_datetime()];
        }

        yield 'whole' => ["1\u{A0}234\u{A0}567", type_integer()];
        yield 'decimal' => ['1.234.567.890.123.456,78', type_decimal(38, 2)];
        yield 'decimal separator' => ['1.234', type_integer(), ['withDecimalSeparator', ',']];
        yield 'date format' => ['01/02/24', type_date(), ['withDateFormat', 'd/m/y']];
        yield 'datetime format' => ['20240131 103015', type_datetime(), ['withDateTimeFormat', 'Ymd His']];
        yield 'null value' => ['2,5', type_float(), ['withNullValues', '-999,0']];
        yield 'encoding' => ["1\xA0234,5", type_float(), ['withEncoding', 'Windows-1252']];
    }

    public static function kernels(): iterable
    {
        $text = ref('string');

        foreach (['integer', 'float', 'decimal'] as $column) {
            foreach (['plus', 'minus', 'multiply', 'divide', 'round', 'power', 'numberFormat'] as $method) {
                yield "{$method} {$column}" => [ref($column)->{$method}(2)];
            }

            foreach (['abs', 'floor', 'ceil'] as $method) {
                yield "{$method} {$column}" => [ref($column)->{$method}()];
            }

            yield "rounded division {$column}" => [ref($column)->divide(3, 2, PHP_ROUND_HALF_UP)];
            yield "sprintf {$column}" => [sprintf('%05d %1$.2f %1$s %s', ref($column), $text)];
            yield "greatest {$column}" => [greatest(ref($column), 1)];
            yield "least {$column}" => [least(ref($column), 1)];
        }

        foreach (['integer', 'float', 'decimal', 'string', 'date', 'datetime'] as $column) {
            foreach ([
                'equals',
                'notEquals',
                'same',
                'notSame',
                'lessThan',
                'lessThanEqual',
                'greaterThan',
                'greaterThanEqual',
            ] as $method) {
                yield "{$method} {$column}" => [ref($column)->{$method}(ref($column))];
            }

            yield "isIn {$column}" => [ref($column)->isIn(array_slice(OrdinaryValues::columns()[$column], 1))];
        }

        foreach (['isNull', 'isNotNull', 'isTrue', 'isFalse'] as $method) {
            yield $method => [ref('boolean')->{$method}()];
        }

        foreach ([
            'lower',
            'upper',
            'capitalize',
            'stringFold',
            'stringTitle',
            'ascii',
            'slug',
            'trim',
            'collapseWhitespace',
            'reverse',
            'sanitize',
            'size',
            'binaryLength',
            'codePointLength',
            'unicodeLength',
            'isEmpty',
            'isNumeric',
            'isUtf8',
            'jsonEncode',
        ] as $method) {
            yield $method => [$text->{$method}()];
        }

        foreach ([
            'append',
            'prepend',
            'contains',
            'startsWith',
            'endsWith',
            'split',
            'ensureStart',
            'ensureEnd',
            'stringEqualsTo',
            'indexOf',
            'indexOfLast',
            'stringAfter',
            'stringAfterLast',
            'stringBefore',
            'stringBeforeLast',
        ] as $method) {
            yield $method => [$text->{$method}('n')];
        }

        foreach (['regex', 'regexAll', 'regexMatch', 'regexMatchAll', 'stringMatch', 'stringMatchAll'] as $method) {
            yield "{$method} with names" => [$text->{$method}('/(?<first>\pL)(?<rest>\pL+)/u')];
            yield $method => [$text->{$method}('/(n+)/')];
        }

        foreach (['crc32b', 'md5', 'sha1', 'sha256', 'sha512', 'xxh3', 'xxh64', 'xxh128'] as $algorithm) {
            yield $algorithm => [$text->hash($algorithm)];
        }

        foreach ([
            'year',
            'quarter',
            'month',
            'week',
            'day',
            'dayOfWeek',
            'dayOfYear',
            'hour',
            'minute',
            'second',
        ] as $part) {
            yield $part => [ref('local')->{$part}()];

            if (!str_starts_with($part, 'dayOf')) {
                yield "dateTrunc {$part}" => [ref('local')->dateTrunc($part)];
            }
        }

        $casts = [
            'integer' => ['float', 'boolean', 'whole', 'date', 'datetime', 'time', 'decimal'],
            'float' => ['integer', 'boolean', 'fraction', 'decimal'],
            'boolean' => ['integer', 'float', 'flag'],
            'decimal' => ['integer', 'float', 'fraction'],
            'string' => [
                'json',
                'boolean',
                'integer',
                'float',
                'decimal',
                'date',
                'datetime',
                'local',
                'time',
                'uuid',
                'list',
                'map',
                'structure',
            ],
            'date' => ['day', 'datetime', 'integer'],
            'datetime' => ['moment', 'date', 'integer'],
            'time' => ['local'],
            'json' => ['structure'],
        ];

        foreach ($casts as $target => $sources) {
            foreach ($sources as $source) {
                yield "{$source} as {$target}" => [ref($source)->cast(OrdinaryValues::columns()[$target][0])];
            }
        }

        foreach ([
            'wider decimal' => ref('decimal')->cast(type_decimal(14, 4)),
            'binary' => $text->cast(type_binary())->cast(type_string()),
            'literal' => lit('a'),
            'mod' => ref('integer')->mod(3),
            'between' => ref('integer')->between(1, 9),
            'and' => ref('boolean')->and(ref('integer')->greaterThan(0)),
            'or' => not(ref('boolean'))->or(ref('integer')->greaterThan(0)),
            'when' => when(ref('boolean'), $text, 'none'),
            'coalesce' => coalesce($text, lit('none')),
            'optional' => optional(ref('integer')->plus(1)),
            'concat' => concat($text, ref('integer')),
            'concat_ws' => concat_ws('-', $text, ref('integer')),
            'strReplace' => $text->strReplace('n', 'm'),
            'substring' => $text->substring(1, 2),
            'strPad' => ref('whole')->strPadLeft(6, '0'),
            'regexReplace' => $text->regexReplace('/(n+)/', '<$1>'),
            'hash of a number' => ref('integer')->hash(),
            'size of a list' => ref('list')->size(),
            'size of a map' => ref('map')->size(),
            'item' => ref('list')->arrayGet('0'),
            'field' => ref('structure')->arrayGet('sku'),
            'dateFormat' => ref('date')->dateFormat('d/m/Y'),
            'dateTimeFormat' => ref('local')->dateTimeFormat('Y-m-d\TH:i:s.uP'),
            'toDate' => ref('day')->toDate(),
            'toDate by format' => ref('date')->dateFormat('d.m.Y')->toDate('d.m.Y'),
            'toDateTime' => ref('moment')->toDateTime(),
            'toDateTime by format' => ref('local')->dateTimeFormat('d.m.Y H:i')->toDateTime('d.m.Y H:i', 'Asia/Tokyo'),
            'names of days and months' => ref('local')->dateTimeFormat('D, j F Y g:i A')->toDateTime('D, j F Y g:i A'),
            'weeks and zones' => ref('local')->dateTimeFormat('o-\WW-N l jS M y z t T e U c r'),
            'a time that the clocks show twice' => ref('local')
                ->dateFormat('2024-10-27 02:i')
                ->toDateTime(null, 'Europe/Warsaw'),
            'toDate of a number' => ref('date')->dateFormat('Ymd')->cast(type_integer())->toDate('Ymd'),
            'toDate of words' => $text->toDate('d.m.Y'),
            'toDate by one of several formats' => coalesce(
                ref('day')->toDate('d.m.Y'),
                ref('day')->toDate('m/d/Y'),
                ref('day')->toDate(),
            ),
            'modifyDateTime' => ref('local')->modifyDateTime('+1 month -2 days'),
            'modifyDateTime by a column' => ref('date')->modifyDateTime(concat(ref('integer'), ' days')),
            'dateAdd to a date' => ref('date')->dateAdd(ref('integer'), 'month'),
            'dateAdd in a zone' => ref('local')->dateAdd(-90, 'minute'),
            'dateDiff' => ref('date')->dateDiff(ref('local'), 'day'),
            'toTimezone of a date' => to_timezone(ref('date'), 'Asia/Tokyo'),
            'now' => now(),
            'uuid_v4' => uuid_v4(),
            'row_hash' => row_hash($text, ref('date'), ref('decimal'), ref('uuid')),
            'isEven' => ref('integer')->isEven(),
            'text that is no number' => optional($text->cast(type_float())),
            'a number with spaces and zeros' => concat(' +00', ref('integer')->abs())->cast(type_integer()),
            'text as uuid' => ref('uuid')->cast(type_string())->cast(type_uuid()),
            'text as time' => ref('time')->cast(type_string())->cast(type_time()),
            'Greek' => $text->append(' ΟΔΟΣ')->capitalize()->upper()->lower(),
            'trim of wide characters' => $text->trim(characters: "\u{a0}ów"),
            'truncate' => $text->truncate(5),
            'stringStyle' => $text->stringStyle('ucwords'),
            'stringContainsAny' => $text->stringContainsAny(['ó', 'n']),
            'strReplace of several' => $text->strReplace(['ó', 'n'], ['o', 'm']),
            'entry' => ref('map')->arrayGet('a'),
            'keys' => ref('map')->arrayKeys(),
            'values' => ref('map')->arrayValues(),
            'member of json' => ref('json')->arrayGet('a'),
            'jsonDecode' => ref('json')->cast(type_string())->jsonDecode(),
            'jsonEncode of a structure' => structure(['items' => ref('list'), 'prices' => ref('map')])->jsonEncode(),
            'unpack json' => ref('json')->unpack(schema(definition_from_type('a', type_integer()))),
            'unpack a structure' => ref('structure')->unpack(schema(definition_from_type('sku', type_string()))),
            'select' => ref('structure')->structure()->select('sku'),
            'onEach' => ref('list')->onEach(ref('element')->plus(1)),
            'onEach of a map' => ref('map')->onEach(ref('element')->round()),
            'contains in a list' => ref('list')->contains(2),
            'isIn a list' => ref('integer')->isIn(ref('list')),
            'arrayFilter' => ref('list')->arrayFilter(2),
            'arrayMerge, arrayReverse and arraySort' => ref('list')
                ->arrayMerge(ref('list'))
                ->arrayReverse()
                ->arraySort(),
        ] as $name => $function) {
            yield $name => [$function];
        }
    }

    /** @dataProvider kernels */
    #[DataProvider('kernels')]
    public function test_kernel_takes_ordinary_values(ScalarFunction $function): void
    {
        $frame = self::native()->read(OrdinaryValues::source())->withColumn('result', $function);

        self::assertRunsNatively($frame, stepsInPhp: 1);
    }

    public function test_statistics_ranges_and_reshaping_run_natively(): void
    {
        $window = window()->orderBy('date')->rangeBetween(preceding(1, 'month'), current_row());
        $frame = self::native()
            ->read(OrdinaryValues::source())
            ->withColumn('id', row_number()->over(window()->orderBy('date')));

        foreach ([
            quantile('decimal', 0.9),
            corr('integer', 'float'),
            max_by('list', 'string'),
            last('structure', ignoreNulls: true),
        ] as $function) {
            self::assertRunsNatively($frame->groupBy('id')->aggregate($function), stepsInPhp: 1);
            self::assertRunsNatively($frame->withColumn('result', $function->over($window)), stepsInPhp: 1);
        }

        self::assertRunsNatively($frame->unpivot(['integer', 'decimal'])->limit(3), stepsInPhp: 1);
        self::assertRunsNatively($frame->dropDuplicates('id', keep: 'last'), stepsInPhp: 1);
    }

    public function test_report_counts_the_declines_of_each_step(): void
    {
        $file = $this->file('in.jsonl', "{\"parts\": 0}\n{\"parts\": 2}\n");
        $frame = static fn($flow): DataFrame => $flow
            ->read(from_json_lines($file))
            ->withColumn('share', optional(lit(10)->divide(ref('parts'))))
            ->withColumn('next', ref('parts')->plus(1))
            ->filter(optional(lit(10)->mod(ref('parts')))->isNull());
        $report = $frame(self::native())->run(analyze: true);

        self::assertSame(['column: share' => 1, 'filter: parts' => 1], $report->declines());
        self::assertSame($report->declines(), $report->normalize()['declines']);
        self::assertSame(
            [],
            $frame(data_frame(config_builder()->backend(new PhpBackend())))->run(analyze: true)->declines(),
        );
    }

    public function test_composed_aggregates_windows_and_paths_run_natively(): void
    {
        $file = $this->file('in.jsonl', implode("\n", array_map(static fn(int $id) => json_encode([
            'id' => $id,
            'props' => ['sku' => "S{$id}", 'qty' => $id === 2 ? null : $id],
        ]), [1, 2, 3])));
        [$qty, $odd, $all] = [ref('props.qty'), ref('id')->isOdd(), window()->orderBy(ref('id')->multiply(-1))];

        self::assertRunsNatively(
            self::native()
                ->read(from_json_lines($file))
                ->sortBy(ref('props.sku')->lower()->desc())
                ->withColumn('step', $qty->minus(lag($qty)->over($all)))
                ->filter(row_number()->over($all)->lessThan(9))
                ->groupBy(ref('props.sku')->lower())
                ->aggregate(
                    sum($qty->plus(1))->divide(count()),
                    count()->filter($odd),
                    first($qty)->filter($odd),
                    last($qty)->filter($odd),
                    collect($qty)->filter($odd),
                    collect_unique($qty)->filter($odd),
                    multiset_hash('id', 'step'),
                    sum(sum('step'))->over(window()),
                ),
        );
    }

    public function test_report_shows_no_text_of_an_expression_without_a_name(): void
    {
        $share = optional(lit(10)->divide(when(ref('token')->equals('hunter2'), 0, 1)));
        $source = from_json_lines($this->file('in.jsonl', '{"token": "hunter2"}'));

        self::assertSame(
            ["column: Optional(10 / CASE WHEN token = '...' THEN 0 ELSE 1 END)" => 1],
            self::native()->read($source)->aggregate(sum($share))->run(analyze: true)->declines(),
        );
    }

    public function test_report_counts_the_declines_of_readers_and_writers(): void
    {
        $report = self::native()
            ->read(
                from_csv(
                    $this->file('in.csv', "id,note\n1,\"{\n}\"\n2\n"),
                    schema: schema(
                        definition_from_type('id', type_integer()),
                        definition_from_type('note', type_json(), true),
                    ),
                )->withMissingColumnsAsNull(),
            )
            ->write(to_json_lines($this->path('out.jsonl')))
            ->run(analyze: true);

        self::assertSame(['read: CSVExtractor' => 1, 'write: JsonLinesLoader' => 1], $report->declines());
    }

    /** @dataProvider regionalCells */
    #[DataProvider('regionalCells')]
    public function test_regional_cells_are_read_natively(
        string $cell,
        Type $type,
        array $setting = ['withHeader', true],
    ): void {
        $schema = schema(definition_from_type('id', type_integer()), definition_from_type('a', $type, true));

        foreach (['n/a' => null, '' => $schema] as $missing => $declared) {
            $text = "id;a\n1;{$cell}\n2;{$missing}\n3;{$cell}\n";

            foreach ([$text, gzencode($text)] as $stored) {
                $source = from_csv($this->file('in.csv', $stored), schema: $declared)->{$setting[0]}($setting[1]);
                $frame = self::native()->read($source);

                self::assertInstanceOf($type::class, $frame->schema()->get('a')->type());
                self::assertRunsNatively($frame->write(to_json_lines($this->path('out.jsonl'))->saveMode(overwrite())));
            }
        }
    }

    private static function assertRunsNatively(DataFrame $frame, int $stepsInPhp = 0): void
    {
        $plan = $frame->explain()->toString(Stage::execution);
        $report = $frame->run(analyze: true);

        self::assertSame($stepsInPhp, substr_count($plan, 'Runs: in PHP'), $plan);
        self::assertSame([3, []], [$report->statistics()->totalRows(), $report->declines()]);
    }
}
