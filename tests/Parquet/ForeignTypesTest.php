<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use DateInterval;
use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Types\DSL\type_datetime;

/** What Parquet's own schema does not say. tests/Interop/samples.py writes the files. */
final class ForeignTypesTest extends ParquetTestCase
{
    private const CHICAGO = '2022-12-31 20:30:00.000000 America/Chicago';

    public static function zonedFiles(): iterable
    {
        yield ['zones'];
        yield ['zones-int96'];
    }

    /** @dataProvider zonedFiles */
    #[DataProvider('zonedFiles')]
    public function test_zones_are_read_at_any_depth_and_written_again(string $name): void
    {
        $expected = [
            's' => '2023-01-01 08:00:00.000000 Asia/Kolkata',
            'ms' => '2023-01-01 03:30:00.000000 CET',
            'us' => '2022-12-31 23:00:00.000000 -03:30',
            'ns' => '2023-01-01 02:30:00.000000 UTC',
            'naive' => '2023-01-01 02:30:00.000000 UTC',
            'coded' => self::CHICAGO,
            'list' => [self::CHICAGO],
            'map' => ['k' => self::CHICAGO],
            'structure' => ['at' => self::CHICAGO],
        ];
        self::read(self::sample($name))
            ->write(to_parquet($this->path('copy.parquet')))
            ->run();

        foreach ([self::sample($name), $this->path('copy.parquet')] as $path) {
            [$winter, $summer] = self::rows($path);

            self::assertSame($expected, self::plain($winter));
            self::assertSame('2023-07-01T00:45:00+02:00', $summer['ms']->format('c'));
        }
    }

    public function test_a_declared_zone_says_where_a_local_timestamp_was_read_and_only_shows_an_instant(): void
    {
        $inOslo = static fn(string $name) => definition_from_type($name, type_datetime('Europe/Oslo'));
        [$row] = self::rows(
            from_parquet(self::sample('zones'))->withSchema(schema($inOslo('naive'), $inOslo('ns'), $inOslo('s'))),
        );

        self::assertSame(
            ['naive' => '02:30+01:00', 'ns' => '03:30+01:00', 's' => '03:30+01:00'],
            array_map(static fn($value) => $value->format('H:iP'), $row),
        );
    }

    public function test_a_zone_that_php_lacks_must_be_declared(): void
    {
        $path = self::sample('unknown-zone');
        $declared = schema(str_schema('id'), definition_from_type('seen', type_datetime('America/Chicago')));

        self::assertFails(
            SchemaMismatchException::class,
            [$path, '"seen"', 'Mars/Olympus', 'withSchema()'],
            static fn() => self::rows($path),
        );
        self::assertSame(
            ['id' => '1', 'seen' => self::CHICAGO],
            self::plain(self::rows(from_parquet($path)->withSchema($declared))[0]),
        );
    }

    public function test_a_damaged_arrow_schema_does_not_drop_the_zone(): void
    {
        $whole = file_get_contents($this->parquet('a', [[
            'at' => new DateTimeImmutable('2020-05-05 07:00 Africa/Cairo'),
        ]]));
        $path = $this->file('b.parquet', str_replace('/////', '//?//', $whole));

        self::assertFails(InvalidFileFormatException::class, [$path, 'Arrow schema'], static fn() => self::rows($path));
    }

    public function test_narrow_floats_keep_the_digits_that_they_print_as(): void
    {
        $singles = [-3.3, 1e-30, 0.3, 0.7, 4.35, 1234.56, 16_777_216.0, 3.4e38];
        $rows = self::rows(self::sample('narrow-floats'));
        self::read(self::sample('narrow-floats'))
            ->offset(2)
            ->limit(2)
            ->select('single', 'half')
            ->write(to_csv($this->path('a.csv')))
            ->run();

        self::assertSame($singles, array_column($rows, 'single'));
        self::assertSame($singles, array_merge(...array_column($rows, 'list')));
        self::assertSame([-3.3, 6e-8, 0.3, 0.7, 4.35, 12.34, 2048.0, 60_000.0], array_column($rows, 'half'));
        self::assertStringEqualsFile($this->path('a.csv'), "single,half\n0.3,0.3\n0.7,0.7\n");
    }

    public function test_filters_on_narrow_floats_go_by_those_digits(): void
    {
        $frame = static fn() => self::read(self::sample('narrow-floats'));

        foreach (['single', 'half'] as $name) {
            foreach ([0 => -3.3, 2 => 0.3, 3 => 0.7, 4 => 4.35] as $below => $value) {
                self::assertSame(1, $frame()->filter(ref($name)->equals($value))->count());
                self::assertSame($below, $frame()->filter(ref($name)->lessThan($value))->count());
                self::assertSame(7 - $below, $frame()->filter(ref($name)->greaterThan($value))->count());
            }
        }
    }

    public function test_durations_of_every_unit_are_times(): void
    {
        $path = self::sample('durations');
        $rows = self::rows($path);

        foreach (['s', 'ms', 'us', 'ns'] as $unit) {
            self::assertSame([200_000.0, -7.0, null], array_map(self::seconds(...), array_column($rows, $unit)));
            self::assertSame(
                1,
                self::read($path)
                    ->filter(ref($unit)->greaterThan(lit(new DateInterval('PT55H'))))
                    ->count(),
            );
        }

        self::assertSame(61.5, self::seconds($rows[0]['laps'][0]));
    }

    public function test_durations_longer_than_a_day_are_written_again(): void
    {
        $frame = static fn() => self::read(self::sample('durations'))->rename('s', 'took')->sortBy('ms');

        foreach ([1, 2] as $version) {
            $path = $this->path("{$version}.parquet");
            $frame()->write(to_parquet($path, self::options(['WRITER_VERSION' => $version])))->run();

            self::assertSame(self::plain($frame()->fetch()->toArray()), self::plain(self::rows($path)));
        }
    }

    public function test_dates_and_times_in_bare_integers_get_their_types(): void
    {
        [$row] = self::rows(self::sample('bare-integers'));

        self::assertSame('1969-12-31 00:00:00.000000 UTC', self::plain($row['day']));
        self::assertSame('2023-11-15 02:13:20.000000 Asia/Dubai', self::plain($row['at']));
        self::assertSame(3723.0, self::seconds($row['clock']));
        self::assertSame('text', $row['stale']);
    }

    public static function unreadable(): iterable
    {
        yield ['period', '"month", which is a pandas period'];
        yield ['interval', '"term", which is an interval of months'];
    }

    /** @dataProvider unreadable */
    #[DataProvider('unreadable')]
    public function test_what_has_no_type_is_refused_by_name_and_can_be_left_out(string $name, string $fragment): void
    {
        $path = self::sample($name);

        self::assertFails(
            SchemaMismatchException::class,
            [$path, $fragment, 'withColumns()'],
            static fn() => self::rows($path),
        );
        self::assertSame([['id' => 1]], self::rows(from_parquet($path, ['id'])));
    }

    public function test_intervals_of_spark_are_times_unless_they_count_months(): void
    {
        $file = fn(string $type): string => $this->file('a.parquet', HandMade::file(
            HandMade::page(pack('P', 90_000_000)),
            footer: HandMade::notes(['org.apache.spark.sql.parquet.row.metadata' => json_encode([
                'type' => 'struct',
                'fields' => [['name' => 'a', 'type' => $type]],
            ])]),
        ));

        self::assertSame(90.0, self::seconds(self::rows($file('interval day to second'))[0]['a']));
        self::assertFails(
            SchemaMismatchException::class,
            '"a", which is an interval of months',
            static fn() => self::rows($file('interval year to month')),
        );
    }

    private static function sample(string $name): string
    {
        return __DIR__ . "/samples/{$name}.parquet";
    }

    private static function seconds(?DateInterval $time): ?float
    {
        return $time === null
            ? null
            : ($time->invert === 1 ? -1 : 1)
            * (($time->d * 86_400) + ($time->h * 3600) + ($time->i * 60) + $time->s + $time->f);
    }
}
