<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use Flow\Tests\Parity\Dice;

use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;

/** A seeded table in some dialect and spelling, then damaged, and some settings to read it with. */
final class MutatedFile
{
    private const COLUMNS = [
        ['1', '-20', '0', '999', '1234', '9007199254740993'],
        ['1.5', '1.234', '-12.000', '0.125', '1e5', '7', 'NAN', '1.234e3'],
        ['1,5', '1.234', '1.234,5', '1,234', '1E-02', '7'],
        ['1,234', '1,234.5', '1.234', '1 234', '1,234,567', '192.168.100.200', '7'],
        ['2024-02-29', '2024-02-03T10:00:00Z', '2024-02-03 10:00', '3 Feb 2024', '20240203'],
        ['01/02/2024', '13/02/2024', '02/13/2024', '2024-02-03', '13.02.2024', '1/2/2024 1:05 PM'],
        ['true', 'FALSE'],
        ['[1]', '{"a":"b"}', '{}'],
        ['tea', 'a b', "two\nlines", 'say "hi"', "it's", 'a,b;c', 'żółć', 'C:\\'],
    ];

    private const NOISE = [
        '"',
        '""',
        "'",
        ',',
        ';',
        "\t",
        '|',
        "\n",
        "\r",
        "\r\n",
        ' ',
        '\\',
        "\0",
        "\xFF",
        '.',
        '-',
        '0',
        '9',
        'e',
        "\u{FEFF}",
    ];

    public readonly string $content;

    public function __construct(
        private readonly int $seed,
    ) {
        $dice = new Dice($seed);
        $text = self::laidOut(self::table($dice), new Dice($seed + 1));

        for ($left = $dice->pick([0, 0, 1, 1, 2, 6]); $left > 0; $left--) {
            $at = $dice->between(0, strlen($text));
            $text = match ($dice->between(1, 5)) {
                1 => substr($text, 0, $at),
                2 => substr_replace($text, '', $at, $dice->between(1, 9)),
                3 => substr_replace($text, substr($text, $dice->between(0, $at), 20), $at, 0),
                default => substr_replace($text, $dice->pick(self::NOISE), $at, $dice->between(0, 1)),
            };
        }

        $this->content = $text;
    }

    public function configure(CSVExtractor $source): CSVExtractor
    {
        $dice = new Dice(-$this->seed);
        $settings = [
            static fn() => $source->withNullValues($dice->some(['NA', '7', '', '1.5', 'tea', ' '], 2)),
            static fn() => $source->withDecimalSeparator($dice->pick(['.', ','])),
            static fn() => $source->withDateFormat($dice->pick(['d/m/Y', 'Ymd'])),
            static fn() => $source->withEmptyToNull(false),
            static fn() => $source->withHeader(false),
            $source->withMissingColumnsAsNull(...),
            static fn() => $source->withSkipRows($dice->between(0, 2)),
            static fn() => $source->withMaxRecordBytes($dice->between(20, 90)),
            static fn() => $source->inferSchema(infer_schema()->sampleSize($dice->between(1, 8))),
            static fn() => $source->withSchema(schema(
                float_schema('c0', true),
                $dice->pick([int_schema('c1', true), decimal_schema('c1', 12, 3, true)]),
            )),
        ];

        foreach ($settings as $apply) {
            if ($dice->chance(10)) {
                $apply();
            }
        }

        return $source;
    }

    private static function laidOut(string $table, Dice $dice): string
    {
        return match ($dice->between(1, 12)) {
            1 => $table . $table,
            2 => preg_replace('/[,;|]/', '$0 ', $table),
            3 => preg_replace('/([\d"])(\r\n|\r|\n)/', '$1$2$2', $table),
            4 => "{$table}\nSource: a test\n",
            5 => str_replace('NA', '""', $table),
            default => $table,
        };
    }

    private static function table(Dice $dice): string
    {
        [$separator, $break] = [$dice->pick([',', ';', "\t", '|']), $dice->pick(["\n", "\r\n", "\r"])];
        $columns = [];

        foreach ($dice->some(self::COLUMNS, 4) as $number => $cells) {
            $columns["c{$number}"] = [
                ...$dice->some($cells, 3),
                ...($dice->chance(25) ? [$dice->pick(['', 'NA', ' 7 '])] : []),
            ];
        }

        $text = $dice->pick(['', '', '', "\u{FEFF}", "sep={$separator}{$break}", "Title{$break}{$break}"]);
        $text .= implode($separator, array_keys($columns)) . $break;

        for ($left = $dice->between(0, 25); $left > 0; $left--) {
            $text .=
                implode($separator, array_map(
                    static fn(string $cell): string => strpbrk($cell, "{$separator}\"\n") !== false || $dice->chance(10)
                        ? '"' . str_replace('"', '""', $cell) . '"'
                        : $cell,
                    array_map($dice->pick(...), $columns),
                )) . $break;
        }

        return $text;
    }
}
