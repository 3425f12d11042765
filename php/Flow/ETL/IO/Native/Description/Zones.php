<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use DateTimeImmutable;
use DateTimeZone;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Types;

/**
 * Time zones and date formats for the engine. It gets each zone's table from PHP, so the two cannot disagree.
 *
 * @internal
 */
final class Zones
{
    /** 2500-01-01: the engine takes later years from the 400 before it, since the calendar repeats. */
    private const TABLE_END = 16_725_225_600;

    /** Fields of fixed width, escaped bytes and punctuation. */
    private const NATIVE_FORMAT = '/^(?:[YmdHisvuPO]|\\\\.|[^a-zA-Z\\\\])*+$/Ds';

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
        return (
            preg_match(self::NATIVE_FORMAT, $format) === 1
                ? [base64_encode($format), self::of($type)]
                : throw new NoKernel("the date format \"{$format}\" has a letter that only PHP knows")
        );
    }

    /** @return !Shape::Zone */
    private static function table(DateTimeZone $zone): array
    {
        $transitions = $zone->getTransitions(PHP_INT_MIN, self::TABLE_END);

        if ($transitions === false || $transitions === []) {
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
