<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use DateTimeImmutable;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\schema;

final class RoundTripTest extends CSVTestCase
{
    public static function tables(): array
    {
        $table = static fn(array $names, array ...$rows): array => [
            array_map(static fn(array $row): array => array_combine($names, $row), $rows),
        ];

        return [
            'empty text and null' => $table(['n', 's'], [1, ''], [2, null], [3, 'x'], [null, '']),
            'empty rows' => $table(
                ['s', 't'],
                [null, null],
                ['', null],
                ['', ''],
                [null, ''],
                ['x', 'y'],
                [null, null],
            ),
            'one text column' => $table(['s'], [null], [''], ['x'], [null], [' '], [''], [null]),
            'one number column' => $table(['n'], [null], [7], [null]),
            'cells that all need quotes' => $table(['full name', 'home town'], ['A B', ''], ['C D', 'E F']),
            'separators in one column' => $table(['s'], ['a;b'], ['c;d'], ['e|f']),
            'a row like the header' => $table(['s', 't'], ['x', 'y'], ['s', 't'], ['z', 'w']),
            'a row like a quoted header' => $table(['a b', 't'], ['x', 'y'], ['a b', 't'], ['z', 'w']),
            'another separator in each line' => $table(['n', 'a;b'], [2, 'c;d']),
            'a Markdown fence' => $table(['s'], ['x'], ['```']),
            'a fence under digits' => $table(['s', 'n'], ['7', 1], ['8', 2], ['```', null]),
            'a row of nulls over a word and digits' => $table(['s'], ['x'], [null], ['y'], ['12']),
            'names like values' => $table(['1.5', '2024-01-01', 'true'], [2.5, 'x', false], [3.5, 'y', true]),
        ];
    }

    /** @dataProvider tables */
    #[DataProvider('tables')]
    public function test_what_is_written_reads_back(array $rows): void
    {
        foreach ([',', ' '] as $n => $separator) {
            // Only the PHP writer has an escape character, and no cell holds this one.
            self::flow()
                ->read(from_array($rows))
                ->write(to_csv($this->path("a{$n}.csv"), separator: $separator))
                ->write(to_csv($this->path("b{$n}.csv"), separator: $separator, escape: '~'))
                ->run();

            self::assertFileEquals($this->path("b{$n}.csv"), $this->path("a{$n}.csv"));
            self::assertSame(
                $rows,
                self::rows(from_csv($this->path("a{$n}.csv"), separator: $n === 0 ? null : $separator)),
            );
        }
    }

    public function test_datetimes_keep_their_instant(): void
    {
        $moments = [
            '2025-06-01T12:00:00.000250Z',
            '2025-06-01T12:00:01Z',
            '1969-12-31T23:59:59.5Z',
            '1890-01-01T00:00:00Z',
        ];
        $expected = [
            '2025-06-01T14:00:00.000250+02:00',
            '2025-06-01T14:00:01+02:00',
            '1970-01-01T00:59:59.500000+01:00',
            '1890-01-01T00:00:00+00:00',
        ];

        foreach ([3, 4] as $count) {
            $rows = array_map(
                static fn(string $text) => ['at' => new DateTimeImmutable($text)],
                array_slice($moments, 0, $count),
            );
            $path = $this->path("{$count}.csv");
            self::flow()
                ->read(from_array($rows, schema(datetime_schema('at', zone: 'Europe/Berlin'))))
                ->write(to_csv($path))
                ->run();

            self::assertSame(['at', ...array_slice($expected, 0, $count)], file($path, FILE_IGNORE_NEW_LINES));
            self::assertEquals($rows, self::flow()->read(from_csv($path))->fetch()->toArray());
        }
    }
}
