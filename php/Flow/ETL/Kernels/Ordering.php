<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Value\Decimals;

/**
 * The one order of each type: text by bytes, false before true, NaN after every number.
 *
 * @internal
 */
final class Ordering
{
    public static function exists(Type $type): bool
    {
        return !ColumnKind::of($type)->isNested();
    }

    /**
     * -1, 0 or 1 for each of the first `$count` pairs; null where a side is null.
     *
     * @param list<mixed> $left
     * @param list<mixed> $right
     * @return list<?int>
     */
    public static function signs(ColumnKind $kind, array $left, array $right, int $count): array
    {
        $signs = [];
        $decimal = $kind === ColumnKind::Decimal;

        for ($row = 0; $row < $count; $row++) {
            /** @var int|float|string|bool|null $a */
            $a = $left[$row];
            /** @var int|float|string|bool|null $b */
            $b = $right[$row];

            if ($a === null || $b === null) {
                $signs[] = null;
            } elseif ($a === $b) {
                $signs[] = 0;
            } elseif (\is_string($a) && \is_string($b)) {
                $signs[] = $decimal ? Decimals::compare($a, $b) : \strcmp($a, $b) <=> 0;
            } else {
                // Neither test holds for NaN.
                $signs[] = match (true) {
                    $a < $b => -1,
                    $a > $b => 1,
                    \is_int($a) && \is_float($b) && !is_nan($b) => self::breakTie($a, $b),
                    \is_int($b) && \is_float($a) && !is_nan($a) => -self::breakTie($b, $a),
                    default => is_nan((float) $a) <=> is_nan((float) $b),
                };
            }
        }

        return $signs;
    }

    /**
     * Values that `<` or, for strings, `strcmp()` orders correctly, NaN aside.
     *
     * @param list<mixed> $values
     * @return list<int|float|string|bool|null>
     */
    public static function sortable(Type $type, array $values): array
    {
        if (!$type instanceof DecimalType) {
            /** @var list<int|float|string|bool|null> */
            return $values;
        }

        $sortable = [];

        /** @var ?string $value */
        foreach ($values as $value) {
            if ($value === null) {
                $sortable[] = null;
                continue;
            }

            // One column has one scale, so padding lines the digits up. Negative numbers run backwards.
            $digits = str_pad(ltrim($value, '-'), DecimalType::MAX_PRECISION + 2, '0', STR_PAD_LEFT);
            $sortable[] = $value[0] === '-' ? '-' . strtr($digits, '0123456789', '9876543210') : $digits;
        }

        return $sortable;
    }

    /** PHP compares an integer with a float as floats, and past 2^53 several integers round to one. */
    private static function breakTie(int $integer, float $float): int
    {
        return $float >= (2 ** 63) ? -1 : $integer <=> (int) $float;
    }
}
