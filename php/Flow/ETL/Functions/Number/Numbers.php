<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Number;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Text\CellText;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\Decimals;
use Flow\Types\Value\RoundingRule;

/**
 * Rounding and formatting. A float is rounded on the digits that it prints as, which PHP's own `round()`
 * does differently from version to version.
 *
 * @internal
 */
final class Numbers
{
    /** More places than any float has, on either side of the point. */
    private const MOST_PLACES = 400;

    /** Integers and floats give a float. A decimal stays one, with no more decimals than a constant precision leaves. */
    public static function round(mixed $value, mixed $precision, mixed $mode): RowFunction
    {
        /** @var scalar|array<array-key, mixed>|object|null $given */
        $given = $mode instanceof Literal ? $mode->value : $mode;
        $rounding = $given instanceof Rounding ? $given : null;
        $rule = static fn(int $mode): ?RoundingRule => $rounding ?? RoundMode::tryFrom($mode);
        $define = static function (ScalarFunction $number, ScalarFunction $places) use ($rounding, $rule): Body {
            $type = Expressions::type($number);

            if (!$type instanceof DecimalType) {
                return new Body(
                    new FloatType(),
                    static fn(int|float $number, int $places, int $mode = 0): float => self::roundToFloat(
                        $number,
                        $places,
                        $rule($mode),
                    ),
                    canFail: $rounding === Rounding::UNNECESSARY,
                );
            }

            $result = self::rounded(
                $type,
                $places instanceof Literal && is_int($places->physical) ? $places->physical : $type->scale,
            );

            return new Body(
                $result,
                static fn(string $digits, int $places, int $mode = 0): string => $result->cast(self::roundDigits(
                    $digits,
                    $places,
                    $rule($mode),
                )),
                canFail: true,
            );
        };

        return RowFunction::typed(
            'round',
            $rounding === null ? [$value, $precision, $mode] : [$value, $precision],
            [Parameter::number, Parameter::integer],
            $define,
            $rounding === null ? [] : ['rounding' => $rounding],
        );
    }

    public static function abs(mixed $value): RowFunction
    {
        return RowFunction::typed(
            'abs',
            [$value],
            [Parameter::number],
            static fn(ScalarFunction $operand): Body => new Body(
                Expressions::type($operand),
                static fn(int|float|string $number): int|float|string => match (true) {
                    is_string($number) => ltrim($number, '-'),
                    $number === PHP_INT_MIN => throw new EvaluationException(
                        "{$number} has no positive integer. Cast it to float.",
                    ),
                    default => abs($number),
                },
                canFail: Expressions::kind($operand) === ColumnKind::Integer,
            ),
        );
    }

    /**
     * The type stays, but a decimal loses its decimals.
     *
     * @param 'floor'|'ceil' $name
     */
    public static function whole(string $name, mixed $value): RowFunction
    {
        return RowFunction::typed($name, [$value], [Parameter::number], static function (ScalarFunction $operand) use (
            $name,
        ): Body {
            $type = Expressions::type($operand);
            $down = $name === 'floor';

            return match (true) {
                $type instanceof DecimalType => new Body(
                    self::rounded($type, 0),
                    static fn(string $number): string => Decimals::round(
                        $number,
                        0,
                        $down ? Rounding::FLOOR : Rounding::CEILING,
                    ),
                ),
                $type instanceof FloatType => new Body($type, $down ? floor(...) : ceil(...)),
                default => new Body($type, intval(...)),
            };
        });
    }

    public static function format(mixed $value, mixed $decimals, mixed $point, mixed $thousands): RowFunction
    {
        $format = static function (int|float|string $number, int $decimals, string $point, string $thousands): string {
            if (is_float($number) && !is_finite($number)) {
                return strtolower(CellText::float($number));
            }

            $digits = Decimals::round(
                is_float($number) ? Decimals::fromFloat($number) : (string) $number,
                self::places($decimals),
            );
            $parts = explode('.', $digits);
            $parts[0] = str_replace(',', $thousands, (string) preg_replace('/\d(?=(?:\d{3})+$)/', '$0,', $parts[0]));

            return implode($point, $parts);
        };

        return RowFunction::typed(
            'numberFormat',
            [$value, $decimals, $point, $thousands],
            [Parameter::number, Parameter::integer, Parameter::text],
            static fn(): Body => new Body(new StringType(), $format),
        );
    }

    /** A result of zero keeps the sign of a float. A float that would round up to infinity stays as it is. */
    private static function roundToFloat(int|float $number, int $places, ?RoundingRule $mode): float
    {
        if (is_int($number)) {
            return (float) ($places >= 0 ? $number : self::roundDigits((string) $number, $places, $mode));
        }

        if (!is_finite($number) || $number === 0.0) {
            return $number;
        }

        $size = abs((float) self::roundDigits(Decimals::fromFloat($number), $places, $mode));

        return is_finite($size) ? $size * ($number <=> 0) : $number;
    }

    /** @return numeric-string */
    private static function roundDigits(string $number, int $places, ?RoundingRule $mode): string
    {
        /** @var numeric-string */
        return $places >= Decimals::scale($number) ? $number : Decimals::round($number, self::places($places), $mode);
    }

    private static function places(int $places): int
    {
        return max(-self::MOST_PLACES, min($places, self::MOST_PLACES));
    }

    /** One more digit before the point takes a carry. */
    private static function rounded(DecimalType $type, int $places): DecimalType
    {
        $scale = max(0, min($places, $type->scale));

        return new DecimalType(min($type->precision - $type->scale + 1 + $scale, DecimalType::MAX_PRECISION), $scale);
    }
}
