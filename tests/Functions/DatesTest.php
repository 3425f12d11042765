<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use DateTimeImmutable;
use DateTimeZone;

use function Flow\ETL\DSL\date_part;
use function Flow\ETL\DSL\date_time_format;
use function Flow\ETL\DSL\date_trunc;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\now;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\to_date;
use function Flow\ETL\DSL\to_date_time;
use function Flow\ETL\DSL\to_timezone;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;

final class DatesTest extends FamilyTestCase
{
    public function test_now_reads_the_clock_in_the_zone(): void
    {
        $before = new DateTimeImmutable();
        [$now] = self::resultsOf(now(new DateTimeZone('Asia/Tokyo')));

        self::assertGreaterThanOrEqual($before, $now);
        self::assertSame('Asia/Tokyo', $now->getTimezone()->getName());
    }

    protected static function columns(): array
    {
        return [
            'nothing' => [type_optional(type_datetime()), null],
            'day' => [type_date(), new DateTimeImmutable('2024-08-15 UTC')],
            'moment' => [type_datetime('Asia/Kolkata'), new DateTimeImmutable('2023-12-31 20:15:30.5 UTC')],
            'repeated' => [type_datetime('Europe/Warsaw'), new DateTimeImmutable('2024-10-27 01:30 UTC')],
            'early' => [type_datetime(), new DateTimeImmutable('1969-12-31 23:59:59.5 UTC')],
            'text' => [type_string(), '2024-03-01 10:20:30'],
            'max' => [type_integer(), PHP_INT_MAX],
        ];
    }

    protected static function values(): iterable
    {
        $tokyo = new DateTimeZone('Asia/Tokyo');

        yield [to_date_time(ref('text')), '2024-03-01 10:20:30+00:00', '?datetime'];
        yield [ref('text')->toDateTime(timeZone: $tokyo), '2024-03-01 10:20:30+09:00', '?datetime<Asia/Tokyo>'];
        yield [to_date_time('2024-03-01T10:00:00+02:00', DATE_ATOM), '2024-03-01 08:00:00+00:00'];
        yield [to_date_time('03/2024', '!m/Y'), '2024-03-01 00:00:00+00:00'];
        yield [to_date_time('n/a', 'd.m.Y'), null];
        yield [to_date_time(ref('int')), '1970-01-01 00:00:07+00:00', 'datetime'];
        yield [to_date_time(ref('moment')), '2024-01-01 01:45:30+05:30'];
        yield [to_date('01.03.2024', 'd.m.Y', $tokyo), '2024-03-01 00:00:00+00:00', '?date'];
        yield [lit('2024-03-01T23:00:00-05:00')->toDate(), '2024-03-01 00:00:00+00:00'];
        yield [to_date(ref('text')), '2024-03-01 00:00:00+00:00'];
        yield [to_date(ref('moment')), '2024-01-01 00:00:00+00:00', 'date'];
        yield [to_date(ref('moment'), timeZone: 'UTC'), '2023-12-31 00:00:00+00:00'];
        yield [to_date(ref('moment'), timeZone: $tokyo), '2024-01-01 00:00:00+00:00'];
        yield [to_date(ref('day'), timeZone: 'America/Lima'), '2024-08-15 00:00:00+00:00'];
        yield [date_time_format(ref('moment'), 'D H:i:s.v P'), 'Mon 01:45:30.500 +05:30'];
        yield [ref('moment')->dateFormat(), '2024-01-01'];
        yield [ref('day')->dateTimeFormat(), '2024-08-15 00:00:00'];
        yield [to_timezone(ref('moment'), $tokyo), '2024-01-01 05:15:30+09:00', 'datetime<Asia/Tokyo>'];
        yield [to_timezone(ref('day'), '-01:00'), '2024-08-14 23:00:00-01:00'];
        yield [ref('moment')->modifyDateTime('+1 month noon'), '2024-02-01 12:00:00+05:30', 'datetime<Asia/Kolkata>'];
        yield [ref('day')->modifyDateTime('-1 hour'), '2024-08-14 23:00:00+00:00', 'datetime'];

        $parts = [
            'year' => 2024,
            'quarter' => 1,
            'month' => 1,
            'week' => 1,
            'day' => 1,
            'dayOfWeek' => 1,
            'dayOfYear' => 1,
            'hour' => 1,
            'minute' => 45,
            'second' => 30,
        ];

        foreach ($parts as $method => $expected) {
            yield [ref('moment')->{$method}(), $expected, 'integer'];
        }

        foreach ([
            'quarter' => 3,
            'week' => 33,
            'day_of_week' => 4,
            'day_of_year' => 228,
            'hour' => 0,
        ] as $part => $expected) {
            yield [date_part(ref('day'), $part), $expected];
        }

        foreach ([
            'year' => '01-01',
            'quarter' => '07-01',
            'month' => '08-01',
            'week' => '08-12',
            'hour' => '08-15',
        ] as $unit => $start) {
            yield [date_trunc(ref('day'), $unit), "2024-{$start} 00:00:00+00:00", 'date'];
        }

        yield [ref('moment')->dateTrunc('day'), '2024-01-01 00:00:00+05:30', 'datetime<Asia/Kolkata>'];
        yield [ref('moment')->dateTrunc('hour'), '2024-01-01 01:00:00+05:30'];
        yield [ref('moment')->dateTrunc('second')->dateFormat('s.u'), '30.000000'];
        yield [ref('repeated')->dateTrunc('hour'), '2024-10-27 02:00:00+01:00'];
        yield [ref('repeated')->dateTrunc('day'), '2024-10-27 00:00:00+02:00'];
        yield [ref('early')->dateTrunc('minute'), '1969-12-31 23:59:00+00:00'];
    }

    protected static function badValues(): iterable
    {
        yield [ref('day')->modifyDateTime('sometime soon'), '"sometime soon" is not a modifier'];
        yield [to_date_time(ref('text'), 'd.m.Y'), '"2024-03-01 10:20:30" is no valid date in the format "d.m.Y"'];
        yield [to_date_time('2024-02-30 00:00:00'), 'not a full, valid calendar date'];
        yield [to_date_time("2024\0", 'Y'), 'no valid date'];
        yield [ref('max')->toDateTime(), 'out of range'];
        yield [to_date(ref('text'), timeZone: ref('text')), 'IANA'];
    }

    protected static function badPlans(): iterable
    {
        yield [static fn() => to_date(ref('yes')), 'toDate() needs text, a number, a date or a datetime'];
        yield [static fn() => ref('text')->year(), 'needs a date or a datetime'];
        yield [static fn() => ref('text')->dateFormat(), 'needs a date or a datetime'];
        yield [static fn() => date_part(ref('day'), 'era'), 'no part "era"'];
        yield [static fn() => ref('day')->dateTrunc('era'), 'no unit "era"'];
        yield [static fn() => to_timezone(ref('day'), 'CEST'), 'not supported'];
    }

    protected static function nullForNull(): iterable
    {
        foreach (['toDate', 'toDateTime', 'dateFormat', 'year'] as $method) {
            yield static fn($null) => $null->{$method}();
        }

        yield static fn($null) => $null->dateTrunc('day');
        yield static fn($null) => $null->modifyDateTime('+1 day');
        yield static fn($null) => to_timezone($null, 'UTC');
    }
}
