<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Closure;
use Flow\ETL\Functions\ArraySort\Sort;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Trim\Type as TrimType;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\coalesce;
use function Flow\ETL\DSL\concat;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_hash;
use function Flow\ETL\DSL\sprintf;
use function Flow\ETL\DSL\to_array;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

/**
 * One odd value has PHP answer for its whole batch, and hides what the kernel made of the others. So these run the
 * kernels that read and write spellings on a row at a time too.
 */
final class KernelsTest extends FlowTestCase
{
    private const ZONES = [
        'Europe/Warsaw',
        'America/Sao_Paulo',
        'Australia/Lord_Howe',
        'Europe/Dublin',
        'UTC',
        '+05:30',
    ];

    public static function texts(): iterable
    {
        $v = ref('v');

        yield 'text' => [
            type_string(),
            static fn(Spellings $of) => $of->text(),
            [
                $v->lower(),
                $v->upper(),
                $v->capitalize(),
                $v->stringFold(),
                $v->stringTitle(),
                $v->stringTitle(true),
                $v->ascii(),
                $v->slug('--'),
                $v->collapseWhitespace(),
                $v->reverse(),
                $v->unicodeLength(),
                $v->truncate(6),
                $v->truncate(2),
                $v->trim(TrimType::BOTH, " \u{a0}Ł"),
                $v->trim(TrimType::RIGHT, '0..9a..b '),
                $v->substring(2, -1),
                $v->sanitize('·', 2),
                $v->ensureStart('a'),
                $v->ensureEnd(' '),
                $v->indexOf(' '),
                $v->indexOfLast("\x81"),
                $v->stringAfter(' '),
                $v->stringBeforeLast('a', true),
                $v->split(' ', 3),
                $v->stringContainsAny(['', 'ab', 'Σ']),
                $v->strReplace(['a', '', 'bb', ' '], ['b', 'x', 'ż']),
                $v->regexReplace('/\s+/u', '_'),
                $v->regexReplace('/[^a-z]/i', '', 3),
                $v->regex('/(?<word>\w+)(?: (?<next>\w))?/'),
                $v->stringMatch('/(a)|(?<b>b)|(1)/'),
                $v->regexAll('/(a)|(?<b>b)|1/'),
                $v->regexAll('/(a)|(b)|1/', PREG_SET_ORDER),
                $v->regexAll('/(a)?\b/u', PREG_UNMATCHED_AS_NULL),
                $v->stringMatchAll('/(?<c>\pL)(\d)?/u'),
                sprintf("%5s|%-05s|%'*9.3s 100%%", $v, $v, $v),
                row_hash($v, lit(1), lit(null)),
                $v->jsonEncode(),
                $v->split(' ')->arraySort(),
                $v->split(' ')->arrayFilter('')->arrayReverse(),
                $v->split(' ')->contains($v->trim()),
                $v->split(' ')->onEach(ref('element')->trim()->upper()),
                $v->split('a')->arrayMerge($v->split('b'))->cast(type_string()),
            ],
        ];
    }

    public static function numbers(): iterable
    {
        $v = ref('v');
        $formats = static fn(ScalarFunction $v): array => [
            sprintf('%.2f|%1$+09.1f|%1$-08.0F|%1$f|%1$.20f', $v),
            sprintf("%d|%1\$+06d|%1\$-05d|%1\$'.7d|%1\$04x|%1\$X|%1\$s", $v),
            $v->numberFormat(2),
            $v->numberFormat(0, ',', ''),
            $v->numberFormat(4, ',', "\u{a0}"),
            $v->power(3),
            row_hash($v),
            $v->hash('md5'),
            $v->jsonEncode(),
        ];

        yield 'numbers in text' => [
            type_string(),
            static fn(Spellings $of) => $of->number(),
            [
                $v->cast(type_integer()),
                $v->cast(type_float()),
                $v->cast(type_decimal(8, 2)),
                $v->cast(type_decimal(38, 0)),
                $v->cast(type_boolean()),
                $v->isNumeric(),
                sprintf('%05d', $v),
                sprintf('%.1f', $v),
            ],
        ];
        yield 'floats' => [
            type_float(),
            static fn(Spellings $of) => $of->float(),
            [
                ...$formats($v),
                ...$formats($v->cast(type_decimal(20, 3))),
                ...$formats($v->cast(type_integer())),
                $v->round(2),
            ],
        ];
    }

    public static function dates(): iterable
    {
        $v = ref('v');
        $formats = [
            'd.m.Y H:i',
            'j/n/y g:i a',
            'Ymd His.v',
            'D, d M Y H:i:s O',
            'l, F jS Y h:iA',
            'd-M-y',
            'M Y',
            'G\hi',
            '[d/M/Y:H:i:s P]',
            'Y年n月j日 H:i:s.u T',
            'U',
            'c',
            'Y-m-d H:i:s',
            'Y-m-d\TH:i:s.uO',
            'Y-m-d H:i',
            'Y-m-d',
        ];

        foreach ($formats as $place => $format) {
            $zone = self::ZONES[$place % 5];
            $iso = str_starts_with($format, 'Y-')
                ? [$v->toDateTime(null, $zone), $v->cast(type_date()), $v->cast(type_datetime($zone))]
                : [];

            yield $format => [
                type_string(),
                static fn(Spellings $of) => $of->date($format, $zone),
                [
                    $v->toDateTime($format, $zone),
                    $v->toDate($format, $zone),
                    coalesce($v->toDate($format), $v->toDate('m/d/Y')),
                    $v->toDate($format),
                    ...$iso,
                ],
            ];
        }

        foreach (self::ZONES as $zone) {
            yield $zone => [
                type_datetime($zone),
                static fn(Spellings $of) => $of->moment($zone),
                [
                    $v->dateTimeFormat('D l M F j S n t L W o N w z y Y m d \Y q'),
                    $v->dateTimeFormat('G g h a A H i s v U Z e T p c r'),
                    $v->cast(type_date())->dateFormat('l jS \o\f F Y e T'),
                    $v->dateFormat('Y-m-d H:i:s')->toDateTime('Y-m-d H:i:s', 'America/New_York'),
                    ...array_map($v->modifyDateTime(...), [
                        '+1 day',
                        '-13 months +90 min',
                        '2 weeks 1 hour ago',
                        'last day of next month',
                        'first day of this year',
                    ]),
                    $v->modifyDateTime(concat('+', $v->minute()->minus(30), ' days')),
                    $v->cast('time')->cast('string'),
                    $v->cast('integer')->toDate(null, $zone),
                    $v->dateFormat('dmY')->cast('integer')->toDate('dmY'),
                ],
            ];
        }
    }

    public static function documents(): iterable
    {
        $v = ref('v')->jsonDecode();
        $items = [
            type_integer(),
            type_float(),
            type_string(),
            type_boolean(),
            type_decimal(9, 1),
            type_date(),
            type_list(type_optional(type_string())),
        ];

        yield 'json' => [
            type_string(),
            static fn(Spellings $of) => $of->damaged($of->json()),
            [
                $v,
                $v->arrayGet('a'),
                $v->arrayGet('?0'),
                $v->arrayGet('?a.?0'),
                $v->cast(type_structure(['a' => type_string()])),
                $v->cast(type_map(type_string(), type_optional(type_string())))->jsonEncode(JSON_UNESCAPED_UNICODE),
                $v->cast(type_map(type_string(), type_optional(type_string())))->arrayGet('?a'),
                ...array_map(static fn(Type $item) => $v->cast(type_structure([
                    'a' => type_optional($item),
                    'ż' => type_optional($item),
                ])), $items),
            ],
        ];
        yield 'lists' => [
            type_list(type_optional(type_float())),
            static fn(Spellings $of) => [$of->float(), $of->float(), 0.0, -0.0],
            [
                ref('v')->arraySort(Sort::rsort),
                ref('v')->cast(type_list(type_integer()))->arraySort(),
                ref('v')->cast('json'),
            ],
        ];
    }

    /**
     * @dataProvider texts
     * @dataProvider numbers
     * @dataProvider dates
     * @dataProvider documents
     *
     * @param list<ScalarFunction> $functions
     */
    #[DataProvider('texts')]
    #[DataProvider('numbers')]
    #[DataProvider('dates')]
    #[DataProvider('documents')]
    public function test_kernel_gives_what_php_gives(Type $type, Closure $value, array $functions): void
    {
        self::requireExtension();
        $seeds = array_column([...ParityTest::seeds()], 0);
        $seeds = array_slice($seeds, 0, 1 + intdiv(count($seeds), 2));
        $values = array_map(static fn(int $seed) => ($seed % 50) === 0
            ? null
            : $value(new Spellings(new Dice($seed))), $seeds);
        $schema = RandomValues::nullableSchema(['v' => $type]);
        $rows = array_to_rows(array_map(static fn($value) => ['v' => $value], $values), $schema, new PhpBackend());

        foreach ($functions as $function) {
            $frame = static fn(Backend $backend, int $morselRows) => data_frame(
                config_builder()->backend($backend)->threads(1)->morselRows($morselRows),
            )
                ->read(from_rows(...$rows->chunks($morselRows)))
                ->withColumn('result', optional($function));
            $expected = Plain::of($frame(new PhpBackend(), 1000)->fetch()->toArray());

            foreach ([7, 1] as $morselRows) {
                $results = [];
                $report = $frame(new RustBackend(), $morselRows)->write(to_array($results))->run(analyze: true);

                foreach ($expected as $row => $result) {
                    self::assertSame(
                        $result,
                        Plain::of($results[$row]),
                        "{$function->toString()}, FLOW_PARITY_SEED={$seeds[$row]}",
                    );
                }
            }

            $plan = $frame(new RustBackend(), 1)->explain()->toString(Stage::execution);
            self::assertSame(1, substr_count($plan, 'Runs: in PHP'), $plan);
            self::assertLessThan(20 + (0.9 * count($values)), array_sum($report->declines()), $function->toString());
        }
    }
}
