<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use DateTimeInterface;
use DateTimeZone;
use Throwable;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\min;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

final class CorpusTest extends CSVTestCase
{
    public function test_csv_spectrum(): void
    {
        foreach (glob(self::corpus('csv-spectrum/*.csv')) as $path) {
            $expected = json_decode(file_get_contents(substr($path, 0, -3) . 'json'), true);
            $source = from_csv($path, empty_to_null: false)->inferSchema(infer_schema()->allStrings());

            self::assertSame($expected, self::rows($source), $path);
        }
    }

    public function test_csv_cases(): void
    {
        self::checkCases('csv', from_csv(...));
    }

    public function test_parquet_cases(): void
    {
        self::requireExtension();

        if (!function_exists('Flow\ETL\Adapter\Parquet\from_parquet')) {
            self::markTestSkipped('Needs the Parquet adapter.');
        }

        self::checkCases('parquet', from_parquet(...));
    }

    /**
     * DuckDB gave the expected rows for:
     *
     *     SELECT weather, count(*), round(sum(precipitation), 6), round(avg(temp_max), 2), min(temp_min), max(date)
     *     FROM 'seattle-weather.csv' WHERE wind > 3.0 GROUP BY 1 ORDER BY 2 DESC
     */
    public function test_weather_agrees_with_duckdb(): void
    {
        $rows = self::flow()
            ->read(from_csv(self::corpus('real/seattle-weather.csv')))
            ->filter(ref('wind')->greaterThan(3.0))
            ->groupBy('weather')
            ->aggregate(
                count(ref('date')),
                sum(ref('precipitation')),
                average(ref('temp_max'), 2),
                min(ref('temp_min')),
                max(ref('date')),
            )
            ->sortBy(ref('date_count')->desc())
            ->fetch();

        self::assertEqualsWithDelta(
            [
                ['rain', 376, 3137.3, 13.04, 0.6, '2015-12-24 00:00:00.000000'],
                ['sun', 243, 0.0, 19.54, -7.1, '2015-12-31 00:00:00.000000'],
                ['fog', 22, 0.0, 17.48, -3.2, '2015-12-19 00:00:00.000000'],
                ['snow', 21, 188.3, 5.69, -4.3, '2014-11-29 00:00:00.000000'],
                ['drizzle', 11, 0.0, 19.68, 1.1, '2015-07-06 00:00:00.000000'],
            ],
            array_map(array_values(...), self::withDatesAsText($rows->toArray())),
            1e-9,
        );
    }

    /**
     * DuckDB gave the expected rows for:
     *
     *     SELECT "Origin State", count(*), sum("Cost Total $"), count("Speed IAS in knots"),
     *         max("Speed IAS in knots"), min("Flight Date")
     *     FROM 'birdstrikes.csv' WHERE "Wildlife Size" = 'Large' GROUP BY 1 ORDER BY 3 DESC LIMIT 5
     */
    public function test_bird_strikes_agree_with_duckdb(): void
    {
        $speed = ref('Speed IAS in knots');

        self::flow()
            ->read(from_csv(self::corpus('real/birdstrikes.csv')))
            ->filter(ref('Wildlife Size')->equals('Large'))
            ->groupBy('Origin State')
            ->aggregate(
                count(ref('Wildlife Size')),
                sum(ref('Cost Total $')),
                count($speed),
                max($speed),
                min(ref('Flight Date')),
            )
            ->sortBy(ref('Cost Total $_sum')->desc())
            ->limit(5)
            ->write(to_csv($this->path('out.csv'), with_header: false))
            ->run();

        self::assertSame(
            [
                'Texas,45,7044847,35,300,1990-09-30',
                '"New Jersey",33,4024631,26,250,1990-07-21',
                '"New York",33,3840807,24,250,1990-04-07',
                'Pennsylvania,64,3516541,49,250,1990-07-30',
                'California,87,2701378,67,250,1990-07-16',
            ],
            file($this->path('out.csv'), FILE_IGNORE_NEW_LINES),
        );
    }

    private static function checkCases(string $format, callable $reader): void
    {
        foreach (glob(self::corpus('cases/*/case.json')) as $path) {
            $case = json_decode(file_get_contents($path), true);

            if ($case['format'] !== $format) {
                continue;
            }

            $read = static fn() => self::flow()
                ->read($reader(dirname($path) . '/' . $case['path']))
                ->fetch();

            if (isset($case['error'])) {
                $message = self::assertFails(Throwable::class, [], $read)->getMessage();

                foreach ($case['error'] as $fragment) {
                    self::assertStringContainsStringIgnoringCase($fragment, $message, $case['what']);
                }

                continue;
            }

            $rows = $read();
            $actual = $rows->toArray();

            foreach ($rows->schema()->all() as $column) {
                $dateFormat = $column->type()->toString() === 'date' ? 'Y-m-d' : 'Y-m-d\TH:i:s.uP';

                foreach ($actual as &$row) {
                    $row[$column->name()] = self::comparable($row[$column->name()], $dateFormat);
                }

                unset($row);
            }

            $expected = array_map(static fn(array $row) => array_map(self::comparable(...), $row), $case['rows']);

            self::assertSame($expected, $actual, $case['what']);
        }
    }

    /** The cases count 4 and 4.0 as equal, and give dates as text. */
    private static function comparable(mixed $value, string $dateFormat = ''): mixed
    {
        return match (true) {
            $value instanceof DateTimeInterface => $value->setTimezone(new DateTimeZone('UTC'))->format($dateFormat),
            is_float($value) && abs($value) < (2 ** 63) && floor($value) === $value => (int) $value,
            default => $value,
        };
    }
}
