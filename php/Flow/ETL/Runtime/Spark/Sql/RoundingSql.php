<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Closure;
use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Number\RoundedDivision;
use Flow\ETL\Functions\Number\RoundMode;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;

/**
 * Rounding. Spark too rounds a float on the digits that it prints as.
 *
 * @internal
 */
final class RoundingSql implements Family
{
    /** Before version 19, Java prints some floats with a digit too many. None of those is within so many places. */
    public const MOST_FLOAT_PLACES = 15;

    public function names(): array
    {
        return ['round', 'floor', 'ceil', 'RoundedDivision'];
    }

    public function of(Operands $call): string
    {
        $function = $call->function;

        return match (true) {
            $function instanceof RoundedDivision => self::quotient($function, $call),
            $call->name() === 'round' => self::round($call),
            $call->kind(0) === ColumnKind::Decimal => "CAST({$call->name()}({$call->at(0)}) AS {$call->result()})",
            // Spark's result is an integer, which cannot hold the floats that have no fraction anyway.
            $call->kind(0) === ColumnKind::Float => self::ofFloat(
                $call->at(0),
                static fn(string $x): string => "double({$call->name()}({$x}))",
            ),
            default => $call->at(0),
        };
    }

    /**
     * Half up, and exact. Spark's own quotient is rounded already, so the dividend first loses what would give more than
     * one further decimal.
     *
     * @param int $digits the most that the quotient has before the point
     *
     * @throws Unsendable
     */
    public static function divided(
        string $dividend,
        DecimalType $ofDividend,
        string $divisor,
        int $divisorScale,
        int $digits,
        DecimalType $result,
    ): string {
        $scale = max($ofDividend->scale, $divisorScale + $result->scale + 1);

        // Of two numbers of 38 digits, Spark's quotient has at least 18 decimals, and this much room before them.
        if (
            $result->scale >= 18
            || $digits > (1 + intdiv(38 - $scale + $divisorScale, 2))
            || ($ofDividend->precision - $ofDividend->scale + $scale) > 38
        ) {
            throw new Unsendable('Spark cannot divide decimals of so many digits exactly');
        }

        $unit = '0.' . str_repeat('0', $result->scale) . '1BD';

        return Sql::letBoth(
            $dividend,
            $divisor,
            static fn(string $a, string $b): string => (
                "CAST(CAST({$a} - {$a} % ({$b} * {$unit}) AS DECIMAL(38,{$scale}))"
                . " / CAST({$b} AS DECIMAL(38,{$divisorScale})) AS "
                . SqlTypes::of($result)
                . ')'
            ),
        );
    }

    private static function round(Operands $call): string
    {
        $places = $call->constantInteger(1);
        $function = match ($call->option('rounding') ?? RoundMode::tryFrom($call->constantInteger(2))) {
            RoundMode::halfUp, Rounding::HALF_UP => 'round',
            RoundMode::halfEven, Rounding::HALF_EVEN => 'bround',
            default => throw $call->refusal('in this mode'),
        };
        $type = $call->type(0);

        if ($places < 0 || !$type instanceof DecimalType && $places > self::MOST_FLOAT_PLACES) {
            throw $call->refusal('to so many places');
        }

        $digits =
            'int(' . $call->arguments->add($type instanceof DecimalType ? min($places, $type->scale) : $places) . ')';

        return match ($call->kind(0)) {
            ColumnKind::Decimal => "CAST({$function}({$call->at(0)}, {$digits}) AS {$call->result()})",
            ColumnKind::Float => self::ofFloat(
                $call->at(0),
                static fn(string $x): string => "{$function}({$x}, {$digits})",
            ),
            default => "double({$call->at(0)})",
        };
    }

    /**
     * A result of zero keeps the sign. From 2^52 on no float has a fraction.
     *
     * @param Closure(string): string $round
     */
    private static function ofFloat(string $float, Closure $round): string
    {
        return Sql::let(
            $float,
            static fn(string $x): string => "IF(abs({$x}) < 4503599627370496D, abs({$round($x)}) * sign({$x}), {$x})",
        );
    }

    private static function quotient(RoundedDivision $division, Operands $call): string
    {
        $result = Expressions::type($division);
        [$dividend, $divisor] = array_map(
            static fn(Type $type): DecimalType => $type instanceof DecimalType
                ? $type
                : new DecimalType(Coercion::INTEGER_DIGITS, 0),
            [$call->type(0), $call->type(1)],
        );

        if (
            !$result instanceof DecimalType
            || !in_array($division->rounding(), [Rounding::HALF_UP, RoundMode::halfUp], true)
        ) {
            throw new Unsendable('divide() with a scale is sent for decimals that round half up only');
        }

        return self::divided(
            $call->at(0),
            $dividend,
            $call->at(1),
            $divisor->scale,
            $dividend->precision - $dividend->scale + $divisor->scale,
            $result,
        );
    }
}
