<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Number;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Choice\Coalesce;
use Flow\ETL\Functions\Choice\Optional;
use Flow\ETL\Functions\Choice\When;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Value\Decimals;

/**
 * A decimal has no literal of its own, so beside one a float or a numeric string stands for the decimal that it reads as.
 * That holds inside choices, sums and products too, as long as no float column takes part.
 *
 * @internal
 */
final class DecimalLiterals
{
    /** The bound operand, as a decimal if the other is one and it can be. */
    public static function beside(ScalarFunction $operand, ScalarFunction $other): ScalarFunction
    {
        return Expressions::kind($other) === ColumnKind::Decimal ? self::read($operand) ?? $operand : $operand;
    }

    /** @return ?ScalarFunction an integer, a decimal or null; nothing if the operand cannot be exact */
    public static function read(ScalarFunction $operand): ?ScalarFunction
    {
        $kind = Expressions::kind($operand);

        return match (true) {
            $kind === ColumnKind::Integer, $kind === ColumnKind::Decimal, $kind === ColumnKind::Null => $operand,
            $kind !== ColumnKind::Float && $kind !== ColumnKind::String => null,
            $operand instanceof Literal => self::literal($operand->physical),
            $operand instanceof Cast => $operand->implicit ? self::read($operand->operand) : null,
            $operand instanceof When => self::rebuilt($operand, kept: count($operand->conditions)),
            $operand instanceof Coalesce, $operand instanceof Optional => self::rebuilt($operand),
            $kind === ColumnKind::Float && self::staysExact($operand) => self::rebuilt($operand),
            default => null,
        };
    }

    private static function staysExact(ScalarFunction $function): bool
    {
        return (
            $function instanceof Arithmetic
                ? in_array(
                    $function->operator,
                    [ArithmeticOperator::plus, ArithmeticOperator::minus, ArithmeticOperator::multiply],
                    true,
                )
                : $function instanceof RowFunction
                && in_array($function->name, ['greatest', 'least', 'abs', 'round'], true)
        );
    }

    /** @param int $kept how many of the first operands are conditions */
    private static function rebuilt(ScalarFunction $function, int $kept = 0): ?ScalarFunction
    {
        $children = [];

        foreach ($function->children() as $child) {
            $read = count($children) < $kept ? $child : self::read($child);

            if ($read === null) {
                return null;
            }

            $children[] = $read;
        }

        $exact = $function->withChildren($children);

        try {
            $exact = $exact instanceof BuiltinFunction ? $exact->settle() : $exact;

            return Expressions::kind($exact) === ColumnKind::Decimal ? $exact : null;
        } catch (InvalidArgumentException) {
            // It has more digits than a decimal holds, and stays a float as such a literal does.
            return null;
        }
    }

    private static function literal(mixed $value): ?Literal
    {
        $number = match (true) {
            is_float($value) && is_finite($value) => Decimals::fromFloat($value),
            is_string($value) => Decimals::parse($value),
            default => null,
        };

        if ($number === null) {
            return $value === null ? (new Literal(null))->settle() : null;
        }

        $scale = Decimals::scale($number);
        $precision = max(1, strcspn(ltrim($number, '-0'), '.') + $scale);

        return $precision > DecimalType::MAX_PRECISION
            ? null
            : Literal::ofPhysical(new DecimalType($precision, $scale), Decimals::round($number, $scale));
    }
}
