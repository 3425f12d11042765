<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Expressions;

use DateTimeImmutable;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\SortOrder;
use Flow\Tests\Parity\Dice;
use Flow\Tests\Parity\RandomValues;
use Flow\Types\Type;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\Types\DSL\type_binary;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_enum;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;
use function Flow\Types\DSL\type_time;
use function Flow\Types\DSL\type_time_zone;
use function Flow\Types\DSL\type_uuid;

/** Tables of awkward values. Column `id` numbers the rows, and `a` and `b` hold every pair of values. */
final class Samples
{
    public const HOSTILE = [
        "'; DROP VIEW t; --",
        '`a``b`',
        '${env:HOME}',
        '${spark.app.id}',
        ':p1',
        '/* x',
        '\\',
        "\\'",
        '"',
        '?',
        '%_',
        '$1',
        '{x}',
    ];

    private const INTEGERS = [
        null,
        0,
        1,
        -1,
        2,
        -7,
        10,
        4_294_967_296,
        -2_147_483_649,
        9_007_199_254_740_993,
        PHP_INT_MAX,
        PHP_INT_MAX - 600,
        PHP_INT_MIN,
    ];

    private const FLOATS = [
        null,
        0.0,
        -0.0,
        0.1,
        -0.004,
        1.005,
        -2.5,
        9_007_199_254_740_992.0,
        9.223_372_036_854_775_807e18,
        -9.223_372_036_854_775_807e18,
        2e23,
        5e-324,
        1.7e308,
        NAN,
        INF,
        -INF,
    ];

    private const TEXTS = [
        null,
        '',
        ' ',
        'a',
        'ab',
        'aab,ab,',
        'B',
        " \t\0a  b\x0b\n",
        "a\rb\u{85}\u{2028}",
        'żółć',
        'ΟΔΟΣ ΣΑΣ. Σ',
        'Straßeİǅﬁɤ',
        "😀a\u{ffff}",
        "\xffAb\xc5 ",
        "\xc5",
        '%_\\.*',
    ];

    private const MOMENTS = [
        null,
        '1970-01-01',
        '1969-12-31 23:59:59.999999',
        '0001-01-01',
        '-0044-03-15 12:00',
        '1582-10-10 01:02:03',
        '1883-11-18 17:00',
        '2020-12-31 23:30',
        '2024-01-31 13:14:15.000016',
        '2024-02-29 01:30',
        '2024-03-30 01:30',
        '2024-03-31 01:00',
        '2024-10-26 00:30',
        '2024-10-27 00:30',
        '2024-10-27 01:30',
        '2100-03-28 01:30',
        '9999-07-31 23:59:59',
    ];

    public static function numbers(): Rows
    {
        return self::pairs([
            'i' => [type_integer(), self::INTEGERS],
            'f' => [type_float(), self::FLOATS],
            'd' => [
                type_decimal(10, 2),
                [null, '0', '0.01', '-0.50', '1', '2.50', '-7', '3.15', '99999999.99', '-99999999.99'],
            ],
            'w' => [
                type_decimal(38, 4),
                [
                    null,
                    '0',
                    '0.0001',
                    '-2.5',
                    '3',
                    '1234567890123456789012345678901234.5678',
                    '-9999999999999999999999999999999999.9999',
                    '9223372036854775807.5',
                ],
            ],
            'n' => [
                type_decimal(38, 20),
                [
                    null,
                    '0',
                    '3',
                    '3.00000000000000000001',
                    '-2.5',
                    '-0.99999999999999999999',
                    '123456789012345678.12345678901234567891',
                ],
            ],
            'b' => [type_boolean(), [null, true, false]],
        ]);
    }

    public static function texts(): Rows
    {
        return self::pairs([
            's' => [type_string(), self::TEXTS],
            'x' => [type_binary(), self::TEXTS],
            'h' => [type_string(), self::HOSTILE],
        ]);
    }

    public static function spellings(): Rows
    {
        $texts = [
            null,
            '',
            ' ',
            '7',
            '-0',
            '007',
            '+7',
            " 7\n",
            "\x0b7\f",
            "7\0",
            '1.5',
            '-1.5',
            '-0.5',
            '.5',
            '5.',
            '.',
            '-',
            '1e3',
            '1.239E+1',
            '125e-3',
            '1e-401',
            '0e50',
            '1e400',
            '1e999',
            '1e99999999999',
            '0.99999999999999999999999999999999999999999',
            '9223372036854775807',
            '9223372036854775808',
            '-9223372036854775808.9',
            '99999999.995',
            '0x1A',
            '1d',
            '1f',
            '1L',
            '1,5',
            '1 2',
            '٣',
            'NAN',
            'NaN',
            'INF',
            '-INF',
            'inf',
            'Infinity',
            'true',
            'TRUE',
            ' true',
            't',
            'y',
            'Yes',
            'on',
            'OFF',
            'no',
            'false',
            '0',
            '1',
            "1\xff",
            'yeſ',
        ];

        return self::table(['s' => type_string()], array_map(static fn(?string $text): array => [
            's' => $text,
        ], $texts));
    }

    public static function moments(): Rows
    {
        $moments = array_map(static fn(?string $text) => $text === null
            ? null
            : new DateTimeImmutable("{$text} UTC"), self::MOMENTS);

        return self::pairs([
            'd' => [type_date(), array_map(static fn($moment) => $moment?->setTime(0, 0), $moments)],
            't' => [type_datetime(), $moments],
            'z' => [type_datetime('Europe/Warsaw'), $moments],
            'o' => [type_datetime('-03:30'), $moments],
            'i' => [type_integer(), [null, 0, 1, -1, 13, -400]],
        ]);
    }

    public static function others(): Rows
    {
        $record = type_structure([
            'a`b' => type_optional(type_integer()),
            "it's" => type_list(type_string()),
            ':p1' => type_structure(['n' => type_float()]),
        ]);

        return self::pairs([
            'l' => [type_list(type_optional(type_integer())), [null, [], [null], [3, null, -1]]],
            'r' => [
                $record,
                [
                    null,
                    ['a`b' => null, "it's" => [], ':p1' => ['n' => -0.0]],
                    ['a`b' => 1, "it's" => ['x', ''], ':p1' => ['n' => 1.5]],
                ],
            ],
            'u' => [
                type_uuid(),
                [null, '00000000-0000-4000-8000-000000000001', 'ff000000-0000-4000-8000-000000000000'],
            ],
            't' => [type_time(), [null, '00:00:00', '23:59:59.5']],
            'j' => [type_json(), [null, '{"a":1}', '[]']],
            'e' => [type_enum(SortOrder::class), [null, SortOrder::ASC, SortOrder::DESC]],
            'z' => [type_time_zone(), [null, 'UTC', 'Asia/Tokyo']],
        ]);
    }

    /** Groups `g` of some size, of one row, of nulls only and of equal values. Key `k` has ties and nulls. */
    public static function groups(): Rows
    {
        $dice = new Dice(1);
        $rows = array_map(
            static fn(int $row): array => [
                'g' => $dice->pick([null, 1, 2, 3]),
                'k' => $dice->pick([null, -1, 0, 1, 2, 2, 5]),
                'i' => $dice->pick([null, 1, -3, 7, 20, 5_000_000_000]),
                'f' => $dice->pick([null, 0.1, -2.5, 7.25, 1.0e6]),
                'd' => $dice->pick([null, '0.10', '-2.55', '0.05', '99999999.99']),
                'w' => $dice->pick([null, '0.0001', '-3', '123456789012345678901234567890.1234']),
                's' => $dice->pick([null, '', 'a', 'B', 'ż', "\xff"]),
                'b' => $dice->pick([null, true, false]),
                't' => ($row % 7) === 0 ? null : new DateTimeImmutable('@' . ($dice->between(-6, 6) * 43_200)),
            ],
            range(0, 79),
        );
        $special = [
            4 => [['i' => 1, 'f' => 2.0, 'd' => '1', 's' => 'a']],
            5 => [[], []],
            6 => array_fill(0, 7, ['i' => 3, 'f' => 0.1, 'd' => '0.10', 'k' => 1]),
            7 => [['f' => NAN, 'i' => 1], ['f' => 1.0, 'i' => 2], ['f' => NAN, 'i' => 3], ['f' => INF, 'i' => 4]],
            8 => [['f' => INF, 'i' => 1], ['f' => 0.0, 'i' => 2], ['f' => -0.0, 'i' => 3]],
        ];

        foreach ($special as $group => $members) {
            $rows = [...$rows, ...array_map(static fn(array $row): array => ['g' => $group] + $row, $members)];
        }

        return self::table([
            'g' => type_integer(),
            'k' => type_integer(),
            'i' => type_integer(),
            'f' => type_float(),
            'd' => type_decimal(10, 2),
            'w' => type_decimal(38, 4),
            's' => type_string(),
            'b' => type_boolean(),
            't' => type_datetime(),
        ], $rows);
    }

    /**
     * @param array<string, Type> $types
     * @param list<array<string, mixed>> $rows
     */
    public static function table(array $types, array $rows): Rows
    {
        $numbered = array_map(static fn(array $row, int $id): array => ['id' => $id] + $row, $rows, array_keys($rows));

        return data_frame(config_builder()->backend(new PhpBackend()))
            ->read(from_array($numbered, RandomValues::nullableSchema(['id' => type_integer()] + $types)))
            ->fetch();
    }

    /** @param array<string, array{Type, list<mixed>}> $columns each gives two, such as `i` and `i2` */
    private static function pairs(array $columns): Rows
    {
        $size = max(array_map(static fn(array $column): int => count($column[1]), $columns));
        [$types, $rows] = [[], []];

        foreach ($columns as $name => [$type, $values]) {
            $types += [$name => $type, "{$name}2" => $type];

            for ($row = 0; $row < ($size * $size); $row++) {
                $rows[$row][$name] = $values[$row % $size % count($values)];
                $rows[$row]["{$name}2"] = $values[intdiv($row, $size) % count($values)];
            }
        }

        return self::table($types, $rows);
    }
}
