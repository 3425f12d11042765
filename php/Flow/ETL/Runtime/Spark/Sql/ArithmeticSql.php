<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Number\Arithmetic;
use Flow\ETL\Functions\Number\ArithmeticOperator;
use Flow\ETL\Values\Schema\ColumnKind;

/**
 * Arithmetic. In ANSI mode Spark fails on an overflow and on a zero divisor, as we do.
 *
 * @internal
 */
final class ArithmeticSql implements Family
{
    public function names(): array
    {
        return ['Arithmetic', 'abs', 'isEven', 'isOdd'];
    }

    public function of(Operands $call): string
    {
        $function = $call->function;

        return match (true) {
            $function instanceof Arithmetic => self::arithmetic($function, $call),
            $call->name() === 'isEven' => "({$call->at(0)} % 2 = 0)",
            $call->name() === 'isOdd' => "({$call->at(0)} % 2 != 0)",
            // Spark's abs() of a decimal keeps only 34 digits in places.
            $call->kind(0) === ColumnKind::Decimal => Sql::let(
                $call->at(0),
                static fn(string $x): string => "IF({$x} < 0BD, " . self::negated($x, $call->result()) . ", {$x})",
            ),
            default => "abs({$call->at(0)})",
        };
    }

    /** With null in place of a failure. */
    public static function orNull(Arithmetic $arithmetic, Operands $call): string
    {
        $function = match ($arithmetic->operator) {
            ArithmeticOperator::plus => 'try_add',
            ArithmeticOperator::minus => 'try_subtract',
            ArithmeticOperator::multiply => 'try_multiply',
            ArithmeticOperator::divide => 'try_divide',
            default => null,
        };

        return $function === null || $arithmetic->exact || $call->kind(0) === ColumnKind::Decimal
            ? throw new Unsendable('Spark has no exact match for optional() around this arithmetic')
            : "{$function}({$call->listed()})";
    }

    public static function negated(string $decimal, string $type): string
    {
        return "CAST({$decimal} * -1BD AS {$type})";
    }

    private static function arithmetic(Arithmetic $arithmetic, Operands $call): string
    {
        $operator = $arithmetic->operator;

        if ($arithmetic->exact || $operator === ArithmeticOperator::power) {
            throw new Unsendable(
                'Spark has no exact match for ' . ($arithmetic->exact ? 'exact arithmetic on floats' : 'power()'),
            );
        }

        if ($operator === ArithmeticOperator::mod) {
            return self::modulo($call);
        }

        $sql = "{$call->at(0)} {$operator->value} {$call->at(1)}";

        return match (true) {
            $call->kind(0) === ColumnKind::Decimal => "CAST({$sql} AS {$call->result()})",
            // Spark takes (a + b) + c and a + (b + c) for one expression, unless something stands between the operators.
            $call->kind(0) === ColumnKind::Float
                && ($operator === ArithmeticOperator::plus || $operator === ArithmeticOperator::multiply)
                => "({$sql} - 0D)",
            default => "({$sql})",
        };
    }

    private static function modulo(Operands $call): string
    {
        if (!$call->function instanceof BuiltinFunction || !$call->function->canFail()) {
            return "pmod({$call->listed()})";
        }

        return Sql::letBoth(
            $call->at(0),
            $call->at(1),
            static fn(string $a, string $b): string => (
                "CASE WHEN {$b} > 0 THEN pmod({$a}, {$b})"
                . " WHEN {$a} IS NOT NULL AND {$b} IS NOT NULL THEN "
                . Sql::fail('mod() needs a positive modulus.', $call->arguments, $b)
                . ' END'
            ),
        );
    }
}
