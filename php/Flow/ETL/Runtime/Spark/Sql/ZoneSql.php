<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use DateTimeZone;
use Flow\ETL\IO\Native\Description\Zones;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Value\Temporal;

/**
 * Goes between instants and what the clocks of a zone show, as a TIMESTAMP in UTC. The zone's changes travel with the
 * query, since the rules in a cluster's Java may be older or newer than PHP's.
 *
 * @internal
 */
final class ZoneSql
{
    /** The seconds in 400 years, after which the calendar repeats. */
    private const CYCLE = 12_622_780_800;

    /** 2100-01-01. The table of a zone has one cycle from there. */
    private const CYCLE_START = 4_102_444_800;

    /** @var list<array{int, int}> the second of each, and the offset from then on */
    private readonly array $changes;

    private readonly int $first;

    /** The zone of a datetime, or UTC for a date. */
    public function __construct(
        private readonly Type $type,
        private readonly Arguments $arguments,
    ) {
        $table = Zones::of($type);
        [$this->first, $this->changes] = [$table['first'], $table['changes']];
    }

    /** Of a date or a datetime. */
    public static function micros(string $moment): string
    {
        return "unix_micros(timestamp({$moment}))";
    }

    public function isUtc(): bool
    {
        return $this->first === 0 && $this->changes === [];
    }

    /** A date stays one. */
    public function clock(string $instant): string
    {
        return $this->isUtc()
            ? $instant
            : $this->shifted($instant, '+', array_map(static fn(array $change): int => $change[0], $this->changes));
    }

    /** As in PHP, a skipped time has the offset from before, and a repeated one that of the instant when UTC shows it. */
    public function instant(string $clock): string
    {
        return $this->isUtc() ? $clock : $this->shifted($clock, '-', $this->starts());
    }

    /** Where summer time ends by repeating a midnight, PHP takes the last one that the moment has seen. */
    public function midnight(string $day, string $moment): string
    {
        [$early, $late] = [$this->starts(), $this->starts()];
        $zone = $this->type instanceof DateTimeType && $this->changes !== [] ? $this->type->zone() : Temporal::utc();
        $periods = self::periods($zone);

        for ($change = 0; $change < (count($periods) - 1); $change++) {
            [$before, $after] = [$periods[$change], $periods[$change + 1]];
            [$from, $to] = [$after['ts'] + $after['offset'], $after['ts'] + $before['offset']];

            if (
                $after['isdst'] !== $before['isdst']
                && (ceil($from / Temporal::SECONDS_PER_DAY) * Temporal::SECONDS_PER_DAY) < $to
            ) {
                [$late[$change], $early[$change]] = [$from, $to];
            }
        }

        return $early === $late
            ? $this->instant("timestamp({$day})")
            : Sql::let("timestamp({$day})", fn(string $clock): string => Sql::let(
                $this->shifted($clock, '-', $late),
                fn(string $last): string => "IF({$last} <= {$moment}, {$last}, {$this->shifted($clock, '-', $early)})",
            ));
    }

    /** @return list<array{ts: int, offset: int, isdst: bool}> */
    private static function periods(DateTimeZone $zone): array
    {
        $periods = $zone->getTransitions(PHP_INT_MIN, self::CYCLE_START + self::CYCLE);

        /** @var list<array{ts: int, offset: int, isdst: bool}> */
        return $periods === false ? [] : $periods;
    }

    /** @return list<int> the time on the clocks from which each change holds */
    private function starts(): array
    {
        [$starts, $before] = [[], $this->first];

        foreach ($this->changes as [$second, $offset]) {
            $starts[] = $second + max($offset, min(0, $before));
            $before = $offset;
        }

        return $starts;
    }

    /** @param array<int, int> $starts the second from which each change holds */
    private function shifted(string $moment, string $sign, array $starts): string
    {
        if ($starts === []) {
            $offset = $this->arguments->add($this->first * Temporal::SECOND);

            return "timestamp_micros(unix_micros({$moment}) {$sign} {$offset})";
        }

        $steps = implode(', ', array_map(
            static fn(int $bit): int => 1 << $bit,
            range(strlen(decbin(count($starts))) - 1, 0),
        ));
        $second =
            'least(unix_seconds(z), '
            . self::CYCLE_START
            . ' + pmod(unix_seconds(z) - '
            . self::CYCLE_START
            . ', '
            . self::CYCLE
            . '))';
        // A binary search for the number of changes so far.
        $passed = "aggregate(array({$steps}), 0, (zn, zs) -> IF(get({$this->list(
            $starts,
        )}, zn + zs - 1) <= {$second}, zn + zs, zn))";

        return "transform(array({$moment}), z -> timestamp_micros(unix_micros(z) {$sign} 1000000 * get({$this->list([
     $this->first,
     ...array_column($this->changes, 1),
 ])}, {$passed})))[0]";
    }

    /** @param array<array-key, int> $numbers */
    private function list(array $numbers): string
    {
        return 'CAST(split(' . $this->arguments->add(implode(',', $numbers)) . ", ',') AS ARRAY<BIGINT>)";
    }
}
