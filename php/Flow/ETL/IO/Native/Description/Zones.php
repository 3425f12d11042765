<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use DateTimeImmutable;
use DateTimeZone;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Types;
use Flow\Types\Value\Temporal;

/**
 * Time zones and date formats for the engine. It gets each zone's table from PHP, so the two cannot disagree.
 *
 * @internal
 */
final class Zones
{
    /** 2500-01-01: the engine takes later years from the 400 before it, since the calendar repeats. */
    private const TABLE_END = 16_725_225_600;

    /** The engine's `c` is the year of these two. */
    private const COMPOUND = ['c' => 'c-m-d\TH:i:sP', 'r' => 'D, d M c H:i:s O'];

    /** @var array<string, !Shape::Zone> */
    private static array $tables = [];

    /** @return !Shape::Zone the zone of a datetime type, or UTC for any other */
    public static function of(Type $type): array
    {
        $type = Types::bare($type);
        $zone = $type instanceof DateTimeType ? $type->zone() : new DateTimeZone('+00:00');

        return self::$tables[$zone->getName()] ??= self::table($zone);
    }

    /**
     * @return !Shape::DateFormat
     *
     * @throws NoKernel
     */
    public static function format(string $format, Type $type): array
    {
        $table = self::of($type);
        $type = Types::bare($type);
        $zone = $type instanceof DateTimeType ? $type->zone() : Temporal::utc();
        $isFixed = $table['changes'] === [];
        $letters = (string) preg_replace_callback(
            '/\\\\.(*SKIP)(*FAIL)|[^YmdHisvuPOyoLnMFtjSzWDlNwGghAaUZ\W\d]|\\\\/s',
            static fn(array $found): string => match ($found[0]) {
                'c', 'r' => self::COMPOUND[$found[0]],
                'T' => $isFixed ? self::constant('T', $zone) : 'T',
                'p' => $isFixed ? self::constant('p', $zone) : 'P',
                'B', 'I', 'X', 'x', '\\' => throw new NoKernel(
                    "the date format \"{$format}\" has a letter that only PHP knows",
                ),
                default => self::constant($found[0], $zone),
            },
            $format,
        );

        if (!$isFixed && preg_match('/(?<!\\\\)(?:\\\\\\\\)*T/', $letters) === 1) {
            $table['names'] = array_column(self::transitions($zone), 'abbr');
        }

        return [base64_encode($letters), $table];
    }

    /** The text of a letter that is the same at any moment, escaped. */
    private static function constant(string $letter, DateTimeZone $zone): string
    {
        return (string) preg_replace('/./s', '\\\\$0', Temporal::dateTime(0, $zone)->format($letter));
    }

    /** @return list<array{ts: int, offset: int, abbr: string}> */
    private static function transitions(DateTimeZone $zone): array
    {
        $transitions = $zone->getTransitions(PHP_INT_MIN, self::TABLE_END);

        /** @var list<array{ts: int, offset: int, abbr: string}> */
        return $transitions === false ? [] : $transitions;
    }

    /** @return !Shape::Zone */
    private static function table(DateTimeZone $zone): array
    {
        $transitions = self::transitions($zone);

        if ($transitions === []) {
            return ['first' => $zone->getOffset(new DateTimeImmutable('@0')), 'changes' => []];
        }

        return [
            'first' => $transitions[0]['offset'],
            'changes' => array_map(
                static fn(array $change): array => [$change['ts'], $change['offset']],
                array_slice($transitions, 1),
            ),
        ];
    }
}
