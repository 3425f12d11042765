<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Conversion;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Number\DecimalLiterals;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\TypeMerger;
use Flow\Types\Types;

/**
 * Brings two bound operands to one physical type. Decimals may still differ in scale, and datetimes in zone.
 *
 * @internal
 */
final class Coercion
{
    public const INTEGER_DIGITS = 19;

    /** @return array{ScalarFunction, ScalarFunction} */
    public static function forComparison(ScalarFunction $left, ScalarFunction $right, bool $ordering): array
    {
        $swapped = self::toward($right, $left, $ordering);

        return (
            self::toward($left, $right, $ordering)
            ?? ($swapped === null ? throw TypeErrors::incomparable($left, $right) : [$swapped[1], $swapped[0]])
        );
    }

    /** @return array{ScalarFunction, ScalarFunction} */
    public static function forArithmetic(string $user, ScalarFunction $left, ScalarFunction $right): array
    {
        $type = Expressions::type($left);

        if (
            ($type instanceof IntegerType || $type instanceof FloatType)
            && Types::equal($type, Expressions::type($right))
        ) {
            return [$left, $right];
        }

        $left = DecimalLiterals::beside($left, $right);
        $right = DecimalLiterals::beside($right, $left);
        $kinds = [self::numberKind($user, $left), self::numberKind($user, $right)];

        if (in_array(ColumnKind::Float, $kinds, true)) {
            return [Cast::implicit($left, new FloatType()), Cast::implicit($right, new FloatType())];
        }

        return (
            in_array(ColumnKind::Decimal, $kinds, true)
                ? [self::decimal($left), self::decimal($right)]
                : [Cast::implicit($left, new IntegerType()), Cast::implicit($right, new IntegerType())]
        );
    }

    /** Whether an integer meets a float, and could pass for its neighbour if it were compared as a float. */
    public static function wouldRound(ScalarFunction $left, ScalarFunction $right): bool
    {
        $isSmall = static fn(ScalarFunction $side): bool => (
            $side instanceof Literal
            && is_numeric($side->physical)
            && abs((float) $side->physical) < (2 ** 53)
        );
        $kinds = [Expressions::kind($left), Expressions::kind($right)];

        return (
            in_array(ColumnKind::Integer, $kinds, true)
            && in_array(ColumnKind::Float, $kinds, true)
            && !$isSmall($left)
            && !$isSmall($right)
        );
    }

    /** Integer, float or decimal. A null counts as an integer. */
    public static function numberKind(string $user, ScalarFunction $operand): ColumnKind
    {
        $kind = Expressions::kind($operand);

        return match (true) {
            $kind === ColumnKind::Null => ColumnKind::Integer,
            self::isNumber($kind) => $kind,
            default => throw TypeErrors::operand($user, 'a number', $operand),
        };
    }

    /** @return ?array{ScalarFunction, ScalarFunction} null if it is not the first operand that gives way */
    private static function toward(ScalarFunction $first, ScalarFunction $second, bool $ordering): ?array
    {
        $to = Expressions::kind($second);
        $first = $to === ColumnKind::Decimal ? DecimalLiterals::read($first) ?? $first : $first;
        $from = Expressions::kind($first);
        $type = Expressions::type($second);

        return match (true) {
            self::isNumber($from) && self::isNumber($to) => self::forArithmetic('A comparison', $first, $second),
            $from === $to => $from === ColumnKind::DateTime || Types::equal(Expressions::type($first), $type)
                ? [$first, $second]
                : self::containers($first, $second),
            $from === ColumnKind::Null, $from === ColumnKind::Date && $to === ColumnKind::DateTime => [
                Cast::implicit($first, $type),
                $second,
            ],
            $from !== ColumnKind::String || $to === ColumnKind::Null || !Ordering::exists($type) => null,
            $ordering && self::isNumber($to) && !self::isBeyondFloats($second) => TextOperand::amongNumbers(
                $first,
                $second,
            ),
            $to === ColumnKind::Integer, $to === ColumnKind::Decimal => TextOperand::amongExactNumbers($first, $second),
            $to === ColumnKind::Date => TextOperand::amongDates($first, $second),
            default => [Cast::implicit($first, $type), $second],
        };
    }

    /** @return ?array{ScalarFunction, ScalarFunction} */
    private static function containers(ScalarFunction $first, ScalarFunction $second): ?array
    {
        $common = TypeMerger::common(Expressions::type($first), Expressions::type($second));

        return (
            $common === null || Ordering::exists(Expressions::type($first))
                ? null
                : [Cast::implicit($first, $common), Cast::implicit($second, $common)]
        );
    }

    private static function decimal(ScalarFunction $operand): ScalarFunction
    {
        return Expressions::kind($operand) === ColumnKind::Decimal
            ? $operand
            : Cast::implicit($operand, new DecimalType(self::INTEGER_DIGITS, 0));
    }

    /** An integer constant, such as a long id, that a float cannot tell from its neighbours. */
    private static function isBeyondFloats(ScalarFunction $number): bool
    {
        return $number instanceof Literal && is_int($number->physical) && abs($number->physical) >= (2 ** 53);
    }

    private static function isNumber(ColumnKind $kind): bool
    {
        return $kind === ColumnKind::Integer || $kind === ColumnKind::Float || $kind === ColumnKind::Decimal;
    }
}
