<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use DateInterval;
use DateTimeImmutable;
use DateTimeInterface;
use DateTimeZone;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\coalesce;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_sequence_date_period_recurrences;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\to_date;
use function Flow\ETL\DSL\to_date_time;
use function Flow\ETL\DSL\to_timezone;
use function Flow\Types\DSL\type_datetime;

final class DatesInDataTest extends FlowTestCase
{
    public static function readings(): iterable
    {
        $v = ref('v');

        yield 'no time' => [$v->toDateTime('j/n/Y'), '5/6/2031', '2031-06-05 00:00:00+00:00'];
        yield 'no day' => [$v->toDate('M Y'), 'Apr 2031', '2031-04-01 00:00:00+00:00'];
        yield 'no year' => [$v->toDateTime('H:i'), '07:08', '1970-01-01 07:08:00+00:00'];
        yield 'spaces around' => [$v->toDate('d.m.Y'), ' 05.06.2031 ', '2031-06-05 00:00:00+00:00'];
        yield 'a weekday' => [$v->toDate('D, d.m.Y'), 'Thu, 05.06.2031', '2031-06-05 00:00:00+00:00'];
        yield 'an integer' => [$v->toDate('Ymd'), 20_310_605, '2031-06-05 00:00:00+00:00'];
        yield 'a lost zero' => [$v->toDate('dmY'), 1_012_031, '2031-01-01 00:00:00+00:00'];
        yield 'digits in a zone' => [
            $v->toDateTime('YmdHi', 'Asia/Dubai'),
            203_106_050_708,
            '2031-06-05 07:08:00+04:00',
        ];
        yield 'seconds' => [$v->toDateTime(), 86_401, '1970-01-02 00:00:01+00:00'];
        yield 'seconds by name' => [$v->toDateTime('U'), 20_310_605, '1970-08-24 01:50:05+00:00'];
        yield 'a float' => [$v->toDateTime(), 1.25, '1970-01-01 00:00:01.250000+00:00'];

        foreach ([
            'method' => $v->toDateTime(),
            'function' => to_date_time($v),
            'atom' => $v->toDateTime(DATE_ATOM),
        ] as $name => $read) {
            yield "{$name}, a day" => [$read, '2031-06-05', '2031-06-05 00:00:00+00:00'];
            yield "{$name}, a fraction" => [$read, '2031-06-05T07:08:09.45Z', '2031-06-05 07:08:09.450000+00:00'];
            yield "{$name}, nanoseconds" => [
                $read,
                '2031-06-05 07:08:09,999999999-0230',
                '2031-06-05 09:38:09.999999+00:00',
            ];
        }

        foreach (['method' => $v->toDate(), 'function' => to_date($v), 'cast' => $v->cast('date')] as $name => $read) {
            foreach ([
                '2031-06-05',
                '2031-06-05T23:30:00-08:00',
                '20310605',
                '2031/6/5',
                '5 June 2031',
                'Jun 5th, 2031',
                '05-Jun-2031',
                'Thu, 05 Jun 2031 23:00:00 -0800',
                'Thursday, June 5, 2031 7:08 PM',
            ] as $text) {
                yield "{$name}, {$text}" => [$read, $text, '2031-06-05 00:00:00+00:00'];
            }

            yield "{$name}, the day in its own zone" => [
                $read,
                self::instant('2031-06-04 16:00', 'Asia/Seoul'),
                '2031-06-05 00:00:00+00:00',
            ];
        }

        yield 'a local time' => [
            $v->toDateTime(timeZone: 'Asia/Seoul'),
            '2031-06-05 07:08:09',
            '2031-06-05 07:08:09+09:00',
        ];
        yield 'a Z is UTC' => [
            $v->toDateTime('Y-m-d\TH:i:s\Z', 'Asia/Seoul'),
            '2031-06-05T07:08:09Z',
            '2031-06-05 16:08:09+09:00',
        ];
        yield 'the day in a zone' => [
            $v->toDate(timeZone: 'America/Lima'),
            '2031-06-05T03:00:00Z',
            '2031-06-04 00:00:00+00:00',
        ];
        yield 'the same with a format' => [
            $v->toDate('d.m.Y H:iP', 'America/Lima'),
            '05.06.2031 03:00+00:00',
            '2031-06-04 00:00:00+00:00',
        ];
        yield 'the day as spelled' => [$v->toDate('d.m.Y H:iP'), '05.06.2031 03:00+09:00', '2031-06-05 00:00:00+00:00'];
        yield 'an instant stays' => [
            $v->toDateTime('Y-m-d H:i:s', 'Asia/Seoul'),
            self::instant('2031-06-05 07:00'),
            '2031-06-05 16:00:00+09:00',
        ];

        $lima = type_datetime('America/Lima');

        yield 'a day starts in the zone' => [$v->cast('date')->cast($lima), '2031-06-05', '2031-06-05 00:00:00-05:00'];
        yield 'also when parsed again' => [
            $v->toDate()->toDateTime(timeZone: 'America/Lima'),
            '2031-06-05',
            '2031-06-05 00:00:00-05:00',
        ];
        yield 'an object at midnight stays' => [
            $v->cast($lima),
            self::instant('2031-06-05'),
            '2031-06-04 19:00:00-05:00',
        ];

        foreach ([
            'GMT' => '12:00:00+00:00',
            'CET' => '14:00:00+02:00',
            'Japan' => '21:00:00+09:00',
            'EST5EDT' => '08:00:00-04:00',
        ] as $zone => $shown) {
            yield $zone => [
                to_timezone($v, $zone)->dateTimeFormat('H:i:sP'),
                self::instant('2031-06-05 12:00'),
                $shown,
            ];
        }
    }

    public static function shifts(): iterable
    {
        $by = static fn(string $modifier) => ref('v')->modifyDateTime($modifier);
        $oslo = static fn(string $utc) => self::instant($utc, 'Europe/Oslo');

        yield 'into a repeated hour' => [$by('+60 minutes'), $oslo('2031-10-26 00:15'), '2031-10-26 02:15:00+01:00'];
        yield 'back out of it' => [$by('1 hour ago'), $oslo('2031-10-26 01:15'), '2031-10-26 02:15:00+02:00'];
        yield 'within it' => [$by('+500 msec'), $oslo('2031-10-26 00:15'), '2031-10-26 02:15:00.500000+02:00'];
        yield '24 hours' => [$by('+24 hours'), $oslo('2031-03-29 11:00'), '2031-03-30 13:00:00+02:00'];
        yield 'a day' => [$by('+1 day'), $oslo('2031-03-29 11:00'), '2031-03-30 12:00:00+02:00'];
        yield 'a day and hours' => [$by('+1 day +3 hours'), $oslo('2031-03-28 23:30'), '2031-03-30 04:30:00+02:00'];
        yield 'a shorter month' => [$by('+1 month'), $oslo('2031-01-30 11:00'), '2031-02-28 12:00:00+01:00'];
        yield 'the month before' => [$by('last month'), $oslo('2031-05-31 10:00'), '2031-04-30 12:00:00+02:00'];
        yield 'a leap day' => [$by('+1 year'), $oslo('2032-02-29 11:00'), '2033-02-28 12:00:00+01:00'];
        yield 'a named day' => [$by('last day of next month'), $oslo('2031-01-31 11:00'), '2031-02-28 12:00:00+01:00'];
        yield 'a weekday ahead' => [$by('next monday'), $oslo('2031-06-05 10:00'), '2031-06-09 00:00:00+02:00'];
        yield 'midnight' => [$by('midnight'), $oslo('2031-06-05 10:00'), '2031-06-05 00:00:00+02:00'];
    }

    /**
     * @dataProvider readings
     * @dataProvider shifts
     */
    #[DataProvider('readings')]
    #[DataProvider('shifts')]
    public function test_it_gives(ScalarFunction $function, mixed $value, string $expected): void
    {
        self::assertSame([$expected], self::apply($function, $value));
    }

    public static function refusals(): iterable
    {
        $v = ref('v');

        foreach (['cast' => $v->cast('datetime'), 'toDate' => $v->toDate()] as $name => $read) {
            foreach (['05/06/2031', '06/25/2031', '05.06.2031', '5-6-2031 10:00', '31-06-05'] as $text) {
                yield "{$name} {$text}" => [$read, $text, 'never guessed'];
            }

            foreach ([
                '2031-04-31',
                '2031-06',
                'June 2031',
                '5 June',
                '5 Jun 31',
                '2031-06-05 +2 hours',
                '2031-06-05 noon',
                '2031-06-05 x',
                '2031-06-05 10:00 IST',
                'Mon, 05 Jun 2031',
                '2031-06-05 24:30',
                '0000-00-00',
                '2031005',
            ] as $text) {
                yield "{$name} {$text}" => [$read, $text, 'not a full, valid calendar date'];
            }

            yield "{$name} digits" => [$read, 20_310_605, '"Ymd"'];
            yield "{$name} milliseconds" => [$read, 1_938_000_000_000, 'milliseconds'];
        }

        yield 'a word' => [$v->cast('date'), 'tomorrow', 'not a full'];
        yield 'another format' => [$v->toDate('d.m.Y'), '06/05/2031', 'optional()'];
        yield 'no such day' => [$v->toDate('d.m.Y'), '31.04.2031', '"31.04.2031"'];
        yield 'a short year' => [$v->toDate('d.m.Y'), '05.06.31', '"05.06.31"'];
        yield 'the wrong weekday' => [$v->toDate('D, d.m.Y'), 'Mon, 05.06.2031', 'no valid date'];
        yield 'seconds with a format' => [$v->toDate('Y-m-d'), 86_400, '"U"'];
        yield 'half a modifier' => [$v->modifyDateTime('+1.5 hours'), self::instant('2031-06-05'), 'not a modifier'];
        yield 'a misspelled modifier' => [$v->modifyDateTime('+1 dya'), self::instant('2031-06-05'), 'not a modifier'];
    }

    /** @dataProvider refusals */
    #[DataProvider('refusals')]
    public function test_it_refuses(ScalarFunction $function, mixed $value, string $message): void
    {
        self::assertFails(EvaluationException::class, $message, static fn() => self::apply($function, $value));
    }

    public function test_a_mismatch_is_null_where_the_program_expects_one(): void
    {
        [$german, $american] = [ref('v')->toDate('d.m.Y'), ref('v')->toDate('m/d/Y')];
        $day = '2031-06-05 00:00:00+00:00';

        self::assertSame([null, null], self::apply($german, '', 'unknown'));
        self::assertSame([$day, null], self::apply(optional($german), '05.06.2031', '06/05/2031'));
        self::assertSame([false, true], self::apply($german->isNull(), '05.06.2031', '06/05/2031'));
        self::assertSame([$day, $day], self::apply(coalesce($german, $american), '05.06.2031', '06/05/2031'));
        self::assertFails(
            EvaluationException::class,
            '5-6',
            static fn() => self::apply(coalesce($german, $american), '5-6'),
        );
    }

    public function test_a_day_and_a_datetime_compare_in_the_zone_of_the_datetime(): void
    {
        $early = self::instant('2031-06-04 16:00', 'Asia/Seoul');

        self::assertSame([true], self::apply(ref('v')->greaterThanEqual(ref('v')->toDate()), $early));
        self::assertSame([false], self::apply(ref('v')->greaterThanEqual(lit(self::instant('2031-06-05'))), $early));
        self::assertSame(
            [true],
            self::apply(ref('v')->toDate()->equals(new DateTimeImmutable('2031-06-05 Asia/Seoul')), $early),
        );
    }

    public function test_a_sequence_skips_no_month_and_no_hour(): void
    {
        $steps = static fn(DateTimeImmutable $start, DateInterval $by, string $format) => self::flow()
            ->read(from_sequence_date_period_recurrences('v', $start, $by, 2))
            ->withColumn('v', ref('v')->dateTimeFormat($format))
            ->fetch()
            ->reduceToArray('v');

        self::assertSame(
            ['01-31', '02-28', '03-31'],
            $steps(self::instant('2031-01-31'), new DateInterval('P1M'), 'm-d'),
        );
        self::assertSame(
            ['01-15', '02-28', '03-31'],
            $steps(self::instant('2031-01-15'), DateInterval::createFromDateString('last day of next month'), 'm-d'),
        );
        self::assertSame(
            ['02+02:00', '02+01:00', '03+01:00'],
            $steps(self::instant('2031-10-26 00:00', 'Europe/Oslo'), new DateInterval('PT1H'), 'HP'),
        );
    }

    public function test_a_zone_keeps_its_summer_time_when_serialized(): void
    {
        self::assertSame('+02:00', unserialize(serialize(type_datetime('CET')))->cast('2031-06-05')->format('P'));
    }

    private static function instant(string $utc, string $zone = 'UTC'): DateTimeImmutable
    {
        return (new DateTimeImmutable("{$utc} UTC"))->setTimezone(new DateTimeZone($zone));
    }

    private static function apply(ScalarFunction $function, mixed ...$values): array
    {
        $results = self::flow()
            ->read(from_array(array_map(static fn($value) => ['v' => $value], $values)))
            ->withColumn('result', $function)
            ->fetch()
            ->reduceToArray('result');

        return array_map(static fn($result) => $result instanceof DateTimeInterface
            ? str_replace('.000000', '', $result->format('Y-m-d H:i:s.uP'))
            : $result, $results);
    }
}
