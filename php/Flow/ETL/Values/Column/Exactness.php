<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use DateInterval;
use DateTimeInterface;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\ArrayType;
use Flow\Types\Types;
use Flow\Types\Value\Decimals;
use Flow\Types\Value\Moments;
use Flow\Types\Value\Temporal;

/**
 * A cast may round. Loading values under a schema may not, since nobody asked for another value.
 *
 * @internal
 */
final class Exactness
{
    /** Up to here, a float holds every integer. */
    public const INTEGERS_IN_FLOAT = 2 ** 53;

    /** Whether a cast to the type can round at all. */
    public static function concerns(Type $type): bool
    {
        return match (ColumnKind::of($type)) {
            ColumnKind::Integer, ColumnKind::Decimal, ColumnKind::Float, ColumnKind::Boolean, ColumnKind::Date => true,
            ColumnKind::List, ColumnKind::Map, ColumnKind::Structure => true,
            default => false,
        };
    }

    /** @throws CastingException if a value that casts to the type would lose something on the way */
    public static function check(mixed $value, Type $type): void
    {
        $type = Types::bare($type);
        $kind = ColumnKind::of($type);

        if ($value !== null && $kind->isNested()) {
            self::checkItems(ArrayType::read($value, $type), $type);

            return;
        }

        $isExact = $value === null
        || match ($kind) {
            ColumnKind::Integer => self::hasAtMost($value, 0),
            ColumnKind::Decimal => !$type instanceof DecimalType || self::hasAtMost($value, $type->scale),
            ColumnKind::Float => self::fitsFloat($value),
            ColumnKind::Boolean => !is_numeric($value) || in_array((float) $value, [0.0, 1.0], true),
            ColumnKind::Date => ($value instanceof DateTimeInterface
                ? $value
                : Moments::read($value, Temporal::utc(), $type))->format('His.u') === '000000.000000',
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

            // Most items are of their type already.
            if ($type !== null && !(is_scalar($item) && $type->isValid($item))) {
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
            is_string($value) && strpbrk($value, '.eE') !== false => Decimals::parse($value),
            $value instanceof DateTimeInterface => $value->format('0.u'),
            $value instanceof DateInterval => Decimals::fromFloat(
                abs(Temporal::intervalMicros($value) % Temporal::SECOND) / 1e6,
            ),
            default => null,
        };

        return $number === null || strlen(rtrim(explode('.', $number)[1] ?? '', '0')) <= $decimals;
    }
}
