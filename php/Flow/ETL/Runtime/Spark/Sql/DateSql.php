<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Time\DateArithmetic;
use Flow\ETL\Functions\Time\DateUnit;
use Flow\ETL\Values\Schema\ColumnKind;

/**
 * The calendar. Both sides extend the Gregorian one to all years, and the session's zone is UTC.
 *
 * @internal
 */
final class DateSql implements Family
{
    private const PARTS = ['week' => 'weekofyear', 'day_of_year' => 'dayofyear', 'day_of_week' => '1 + weekday'];

    public function names(): array
    {
        return [
            'datePart',
            'dateTrunc',
            'date_add',
            'date_diff',
            'modifyDateTime',
            'toTimezone',
            'sameClockIn',
            'toDate',
        ];
    }

    public function of(Operands $call): string
    {
        if ($call->kind(0) !== ColumnKind::Date && $call->kind(0) !== ColumnKind::DateTime) {
            throw $call->refusal('of text or numbers');
        }

        $zone = new ZoneSql($call->type(0), $call->arguments);
        [$part, $unit] = [
            (string) $call->option('part'),
            DateUnit::tryFrom((string) $call->option('unit')) ?? DateUnit::day,
        ];

        return match ($call->name()) {
            'datePart' => 'bigint(' . (self::PARTS[$part] ?? $part) . "({$zone->clock($call->at(0))}))",
            'dateTrunc' => 'CAST(' . self::start($unit, $call->at(0), $zone) . " AS {$call->result()})",
            'date_add' => 'CAST(' . self::added($unit, $call->at(0), $call->at(1), $zone) . " AS {$call->result()})",
            'date_diff' => self::difference($unit, $call),
            'modifyDateTime' => self::modified($call, $zone),
            'toTimezone' => "timestamp({$call->at(0)})",
            'sameClockIn' => (new ZoneSql(Expressions::type($call->function), $call->arguments))->instant(
                "timestamp({$zone->clock($call->at(0))})",
            ),
            default => count($call->functions) === 1
                ? "date({$zone->clock($call->at(0))})"
                : throw $call->refusal('with a format or a zone'),
        };
    }

    private static function start(DateUnit $unit, string $moment, ZoneSql $zone): string
    {
        if ($unit->isElapsed()) {
            // Going back by the surplus tells the two passes of a repeated hour apart.
            return Sql::let(
                $moment,
                static fn(string $t): string => (
                    'timestamp_micros('
                    . ZoneSql::micros($t)
                    . ' - pmod('
                    . ZoneSql::micros($zone->clock($t))
                    . ", {$unit->length()}))"
                ),
            );
        }

        return Sql::let($moment, static function (string $t) use ($unit, $zone): string {
            $day = "date({$zone->clock($t)})";

            return $zone->midnight($unit === DateUnit::day ? $day : "trunc({$day}, '{$unit->value}')", $t);
        });
    }

    private static function added(DateUnit $unit, string $moment, string $amount, ZoneSql $zone): string
    {
        $add = static fn(string $t, string $n): string => match ($unit->measure()) {
            'micros' => 'timestamp_micros(' . ZoneSql::micros($t) . " + {$n} * {$unit->length()})",
            'days' => $zone->instant(
                'timestamp_micros(' . ZoneSql::micros($zone->clock($t)) . " + {$n} * {$unit->length()} * 86400000000)",
            ),
            'months' => $zone->instant(
                "timestampadd(MONTH, int({$n} * {$unit->length()}), timestamp({$zone->clock($t)}))",
            ),
        };

        // No days from the second pass of a repeated hour are not its first pass.
        return $zone->isUtc() || $unit->isElapsed()
            ? $add($moment, $amount)
            : Sql::letBoth(
                $moment,
                $amount,
                static fn(string $t, string $n): string => "IF({$n} = 0, {$t}, {$add($t, $n)})",
            );
    }

    private static function difference(DateUnit $unit, Operands $call): string
    {
        $zone = new ZoneSql(DateArithmetic::clock(...$call->functions), $call->arguments);
        $floor = static fn(string $moment): string => match ($unit->measure()) {
            'micros' => 'unix_micros(' . self::start($unit, $moment, $zone) . ')',
            'days' => "unix_date(date({$zone->clock($moment)}))",
            'months' => Sql::let(
                "trunc(date({$zone->clock($moment)}), '{$unit->value}')",
                static fn(string $day): string => "(year({$day}) * 12 + month({$day}))",
            ),
        };

        return "(({$floor($call->at(1))} - {$floor($call->at(0))}) DIV {$unit->length()})";
    }

    private static function modified(Operands $call, ZoneSql $zone): string
    {
        $found = [];

        return preg_match(
            '/^([+-]?\d{1,6}) (year|month|week|day|hour|minute|second)s?$/D',
            $call->constantText(1),
            $found,
        ) === 1
            ? self::added(
                DateUnit::from($found[2]),
                $call->at(0),
                "bigint({$call->arguments->add((int) $found[1])})",
                $zone,
            )
            : throw $call->refusal('with anything but one amount and its unit');
    }
}
