<?php

declare(strict_types=1);

namespace Flow\ETL\IO;

use DateTimeInterface;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;
use Flow\Types\Value\Decimals;

/**
 * A cast may round. A schema declared for a file may not, since nobody asked for another value.
 *
 * @internal
 */
final class Exactness
{
    /** @throws CastingException if a value that casts to the type would lose something on the way */
    public static function check(mixed $value, Type $type): void
    {
        $type = Types::bare($type);

        if (is_array($value)) {
            self::checkItems($value, $type);

            return;
        }

        $isExact = $value === null
        || match (ColumnKind::of($type)) {
            ColumnKind::Integer => self::hasAtMost($value, 0),
            ColumnKind::Decimal => !$type instanceof DecimalType || self::hasAtMost($value, $type->scale),
            ColumnKind::Float => self::fitsFloat($value),
            ColumnKind::Boolean => !is_numeric($value) || in_array((float) $value, [0.0, 1.0], true),
            ColumnKind::Date => self::isMidnight($value),
            default => true,
        };

        if (!$isExact) {
            throw new CastingException($value, $type, 'it would be rounded');
        }
    }

    /** @param array<array-key, mixed> $items */
    private static function checkItems(array $items, Type $container): void
    {
        /** @var mixed $item */
        foreach ($items as $key => $item) {
            $type = match (true) {
                $container instanceof ListType => $container->element(),
                $container instanceof MapType => $container->value(),
                $container instanceof StructureType => $container->elements()[$key] ?? null,
                default => null,
            };

            if ($type !== null) {
                self::check($item, $type);
            }
        }
    }

    /** Only integers are judged: a fraction such as 0.1 is never exact in a float, and nobody expects it to be. */
    private static function fitsFloat(mixed $value): bool
    {
        $digits = is_int($value) || is_string($value) ? (string) $value : '';

        return (
            !is_numeric($digits)
            || preg_match('/^-?[1-9]\d{15,}$/D', $digits) !== 1
            || sprintf('%.0F', (float) $digits) === $digits
        );
    }

    private static function hasAtMost(mixed $value, int $decimals): bool
    {
        $number = match (true) {
            is_float($value) => Decimals::fromFloat($value),
            is_string($value) => Decimals::parse($value),
            default => null,
        };

        return $number === null || strlen(rtrim(explode('.', $number)[1] ?? '', '0')) <= $decimals;
    }

    private static function isMidnight(mixed $value): bool
    {
        if (is_string($value)) {
            return self::isMidnight((new DateTimeType())->cast($value));
        }

        return !$value instanceof DateTimeInterface || $value->format('H:i:s.u') === '00:00:00.000000';
    }
}
