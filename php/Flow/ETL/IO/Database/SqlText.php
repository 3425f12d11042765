<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Flow\ETL\IO\Native\Run;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Column\RustColumn;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Text\CellText;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Value\Temporal;

/**
 * Physical values as the text that a database parses. Datetimes are in UTC, and nested values are JSON.
 *
 * @internal
 */
final class SqlText
{
    /** 0001-01-01, in seconds since the epoch. */
    private const FIRST_YEAR = -62_135_596_800;

    /** The kinds that take work to spell, and whose text COPY has nothing to escape in. */
    private const SPELLED_NATIVELY = [
        ColumnKind::Float,
        ColumnKind::DateTime,
        ColumnKind::Date,
        ColumnKind::Boolean,
        ColumnKind::Uuid,
    ];

    /** @return list<?string> as `column()` gives them */
    public static function of(Column $column, string $utc = '+00'): array
    {
        [$type, $kind] = [$column->type(), ColumnKind::of($column->type())];
        $lines = $column instanceof RustColumn && in_array($kind, self::SPELLED_NATIVELY, true)
            ? Run::unwrap([$column], $column->count())->copyText(json_encode([NativeType::describe(
                $type,
            )], JSON_THROW_ON_ERROR))
            : null;

        if ($lines === null) {
            return self::column($type, $column->physicals(), $utc);
        }

        $texts = explode("\n", $kind === ColumnKind::DateTime ? str_replace('+00', $utc, $lines) : $lines, -1);

        /** @var list<?string> */
        return $column->nullCount() === 0
            ? $texts
            : array_replace($texts, array_fill_keys(array_keys($texts, '\N', true), null));
    }

    /**
     * @param list<mixed> $physicals
     * @param string $utc what marks a datetime as UTC, for a database that understands it
     *
     * @return list<?string>
     */
    public static function column(Type $type, array $physicals, string $utc = '+00'): array
    {
        $kind = ColumnKind::of($type);

        if ($kind === ColumnKind::String) {
            /** @var list<?string> */
            return $physicals;
        }

        $format = match ($kind) {
            ColumnKind::Binary => static fn(mixed $bytes): string => '\x' . bin2hex((string) $bytes),
            ColumnKind::Time => static fn(mixed $micros): string => Temporal::clock((int) $micros),
            ColumnKind::DateTime => static fn(mixed $micros): string => self::dateTime((int) $micros, $utc),
            ColumnKind::Date => static fn(mixed $days): string => self::day(
                (int) $days * Temporal::SECONDS_PER_DAY,
                '',
            ),
            default => null,
        };

        if ($format === null) {
            return CellText::column($type, $physicals, 'Y-m-d\TH:i:s.uP');
        }

        /** @var array<array-key, string> $days */
        $days = [];
        $texts = [];

        /** @var int|string|null $physical */
        foreach ($physicals as $physical) {
            $texts[] = match (true) {
                $physical === null => null,
                $kind === ColumnKind::Date => $days[$physical] ??= $format($physical),
                default => $format($physical),
            };
        }

        return $texts;
    }

    /** Whether it is a datetime whose day may differ from that in UTC. */
    public static function hasOwnDays(Type $type): bool
    {
        return $type instanceof DateTimeType && $type->zone()->getName() !== 'UTC';
    }

    /**
     * @param list<mixed> $physicals of datetimes
     *
     * @return list<?string> their days in their own zone, for a date column
     */
    public static function days(Type $type, array $physicals): array
    {
        return CellText::column($type, $physicals, 'Y-m-d');
    }

    private static function dateTime(int $micros, string $utc): string
    {
        if ($micros >= 0 && ($micros % Temporal::SECOND) === 0) {
            return \gmdate('Y-m-d H:i:s', \intdiv($micros, Temporal::SECOND)) . $utc;
        }

        $fraction = (($micros % Temporal::SECOND) + Temporal::SECOND) % Temporal::SECOND;
        $seconds = intdiv($micros - $fraction, Temporal::SECOND);

        return self::day(
            $seconds,
            gmdate(' H:i:s', $seconds) . ($fraction === 0 ? '' : sprintf('.%06d', $fraction)) . $utc,
        );
    }

    /** SQL has no year 0, so what PHP calls by that number is 1 BC. */
    private static function day(int $seconds, string $time): string
    {
        return $seconds >= self::FIRST_YEAR
            ? gmdate('Y-m-d', $seconds) . $time
            : sprintf('%04d%s%s BC', 1 - (int) gmdate('Y', $seconds), gmdate('-m-d', $seconds), $time);
    }
}
