<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use DateTimeImmutable;

use function Flow\ETL\DSL\date_add;
use function Flow\ETL\DSL\date_diff;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\to_timezone;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_null;
use function Flow\Types\DSL\type_string;

final class DateArithmeticTest extends FamilyTestCase
{
    protected static function columns(): array
    {
        return [
            'nothing' => [type_null(), null],
            'day' => [type_date(), new DateTimeImmutable('2024-01-31 UTC')],
            'leap' => [type_date(), new DateTimeImmutable('2024-02-29 UTC')],
            // The clocks go forward in the night after it.
            'spring' => [type_datetime('Europe/Warsaw'), new DateTimeImmutable('2024-03-30 23:30 +01:00')],
            'repeated' => [type_datetime('Europe/Warsaw'), new DateTimeImmutable('2024-10-27 02:30 +02:00')],
            'india' => [type_datetime('Asia/Kolkata'), new DateTimeImmutable('2024-01-31 00:50 +05:30')],
            'early' => [type_datetime(), new DateTimeImmutable('1969-12-31 23:59:59.5 UTC')],
            'text' => [type_string(), '2024-03-01'],
            'max' => [type_integer(), PHP_INT_MAX],
        ];
    }

    protected static function values(): iterable
    {
        yield [date_add(ref('day'), 1, 'month'), '2024-02-29 00:00:00+00:00', 'date'];
        yield [date_add(ref('day'), -2, 'months'), '2023-11-30 00:00:00+00:00'];
        yield [date_add(ref('day'), 1, 'quarter'), '2024-04-30 00:00:00+00:00'];
        yield [date_add(ref('leap'), 1, 'year'), '2025-02-28 00:00:00+00:00'];
        yield [date_add(ref('leap'), -100, 'year'), '1924-02-29 00:00:00+00:00'];
        yield [ref('day')->dateAdd(ref('int'), 'week'), '2024-03-20 00:00:00+00:00', 'date'];
        yield [date_add(ref('day'), -1, 'hour'), '2024-01-30 23:00:00+00:00', 'datetime'];
        yield [date_add(ref('spring'), 1, 'day'), '2024-03-31 23:30:00+02:00', 'datetime<Europe/Warsaw>'];
        yield [date_add(ref('spring'), 24, 'hour'), '2024-04-01 00:30:00+02:00'];
        yield [date_add(ref('repeated'), 0, 'day'), '2024-10-27 02:30:00+02:00'];
        yield [date_add(ref('repeated'), 60, 'minute'), '2024-10-27 02:30:00+01:00'];
        yield [date_add(ref('india'), 1, 'month'), '2024-02-29 00:50:00+05:30'];
        yield [date_add(ref('early'), 500, 'millisecond'), '1970-01-01 00:00:00+00:00'];
        yield [date_add(ref('day'), 10_000, 'year'), '12024-01-31 00:00:00+00:00'];

        // As DuckDB counts them.
        foreach ([
            'year' => 0,
            'quarter' => 0,
            'month' => 1,
            'week' => 4,
            'day' => 29,
            'hour' => 696,
        ] as $unit => $count) {
            yield [date_diff(ref('day'), ref('leap'), $unit), $count, 'integer'];
            yield [ref('leap')->dateDiff(ref('day'), $unit), -$count];
        }

        foreach ([
            'year' => 1,
            'month' => 1,
            'week' => 0,
            'day' => 1,
            'second' => 1,
            'millisecond' => 500,
        ] as $unit => $count) {
            yield [date_diff(ref('early'), '1970-01-01', $unit), $count];
        }

        yield [date_diff(ref('spring'), '2024-03-31 23:30', 'hour'), 23];
        yield [date_diff(ref('spring'), '2024-03-31 23:30', 'day'), 1];
        yield [date_diff(ref('india'), date_add(ref('india'), 15, 'minute'), 'hour'), 1];
        yield [date_diff(ref('day'), ref('india'), 'minute'), 50];
        yield [date_diff(to_timezone(ref('india'), 'UTC'), ref('india'), 'day'), 0];
        yield [date_diff(ref('india'), to_timezone(ref('india'), 'America/Lima'), 'day'), 0];
    }

    protected static function badValues(): iterable
    {
        foreach (['year', 'day', 'hour', 'microsecond'] as $unit) {
            yield [date_add(ref('day'), ref('max'), $unit), 'is beyond every date'];
        }

        yield [date_add(ref('spring'), 300_000, 'year'), 'is beyond every date'];
        yield [
            date_diff(date_add(ref('day'), -200_000, 'year'), date_add(ref('day'), 200_000, 'year'), 'microsecond'),
            'too far apart',
        ];
    }

    protected static function badPlans(): iterable
    {
        yield [static fn() => date_add(ref('day'), 1, 'fortnight'), 'Choose one of: year, quarter, month'];
        yield [static fn() => date_add(ref('text'), 1, 'day'), 'date_add() needs a date or a datetime'];
        yield [static fn() => date_add(ref('day'), ref('text'), 'day'), 'date_add() needs an integer'];
        yield [static fn() => date_diff(ref('day'), ref('text'), 'day'), 'date_diff() needs a date or a datetime'];
        yield [static fn() => date_diff('day', ref('leap'), 'day'), 'date_diff() needs a date or a datetime'];
    }

    protected static function nullForNull(): iterable
    {
        yield static fn($null) => date_add($null, 1, 'month');
        yield static fn($null) => date_add(ref('day'), $null, 'day');
        yield static fn($null) => date_diff($null, ref('spring'), 'day');
        yield static fn($null) => date_diff(ref('day'), $null, 'hour');
    }
}
