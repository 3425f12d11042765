<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;

final class LegacyCalendarTest extends ParquetTestCase
{
    private const DATE = [1 => 1, 3 => 0, 4 => 'a', 6 => 6];
    private const MICROS = [1 => 2, 3 => 0, 4 => 'a', 6 => 10];
    private const INT96 = [1 => 3, 3 => 0, 4 => 'a'];

    /** Days since 1970, by their date in the Julian calendar and, from 15 October 1582, in the Gregorian. */
    private const DAYS = [
        '0001-01-01' => -719_164,
        '1066-10-14' => -329_887,
        '1500-02-28' => -171_597,
        '1500-03-01' => -171_595,
        '1582-10-04' => -141_428,
        '1582-10-15' => -141_427,
        '2024-02-29' => 19_782,
    ];

    private const LEGACY = ['version' => '3.5.1', 'legacyDateTime' => '', 'legacyINT96' => '', 'timeZone' => 'Etc/UTC'];

    public static function writers(): iterable
    {
        yield 'Spark 2' => [['version' => '2.4.8'], true, true];
        yield 'Spark 3.0' => [['version' => '3.0.3'], false, true];
        yield 'legacy mode' => [self::LEGACY, true, true];
        yield 'corrected mode' => [['version' => '3.5.1'], false, false];
        yield 'not Spark' => [[], false, false];
    }

    /** @dataProvider writers */
    #[DataProvider('writers')]
    public function test_old_days_keep_their_dates(array $notes, bool $rebasesDates, bool $rebasesInt96): void
    {
        $gregorian = array_map(static fn(int $day): string => gmdate('Y-m-d', $day * 86_400), array_values(self::DAYS));

        foreach ([[self::DATE, $rebasesDates], [self::MICROS, $rebasesDates], [self::INT96, $rebasesInt96]] as [
            $leaf,
            $isRebased,
        ]) {
            $values = array_column(self::rows($this->spark($leaf, self::DAYS, $notes)), 'a');

            self::assertSame(
                $isRebased ? array_keys(self::DAYS) : $gregorian,
                array_map(static fn(DateTimeImmutable $value): string => $value->format('Y-m-d'), $values),
            );
        }
    }

    public function test_bounds_in_the_old_calendar_rule_out_no_row(): void
    {
        $day = pack('l', self::DAYS['1066-10-14']);
        $path = $this->spark(self::DATE, [self::DAYS['1066-10-14']], self::LEGACY, [12 => [5 => $day, 6 => $day]]);

        self::assertSame(
            1,
            self::read($path)
                ->filter(ref('a')->equals(lit(new DateTimeImmutable('1066-10-14 UTC'))))
                ->count(),
        );
    }

    public function test_times_before_1900_in_a_local_zone_are_refused(): void
    {
        $notes = ['timeZone' => 'America/Denver'] + self::LEGACY;
        $path = $this->spark(self::INT96, [-30_000], $notes);

        self::assertFails(
            InvalidFileFormatException::class,
            [$path, '"a"', 'CORRECTED'],
            static fn() => self::rows($path),
        );
        self::assertCount(1, self::rows($this->spark(self::INT96, [-25_000], $notes)));
        self::assertCount(7, self::rows($this->spark(self::DATE, self::DAYS, $notes)));
    }

    private function spark(array $leaf, array $days, array $notes, array $column = []): string
    {
        $values = array_map(static fn(int $day): string => match ($leaf) {
            self::DATE => pack('l', $day),
            self::MICROS => pack('q', ($day * 86_400_000_000) + 1),
            self::INT96 => pack('ql', 1000, $day + 2_440_588),
        }, $days);
        $keys = array_map(static fn(string $key): string => "org.apache.spark.{$key}", array_keys($notes));

        return $this->file('a.parquet', HandMade::file(
            HandMade::page(implode('', $values), count($days)),
            $leaf,
            count($days),
            $column,
            footer: HandMade::notes(array_combine($keys, $notes)) + [7 => Thrift::list([[1 => []]])],
        ));
    }
}
