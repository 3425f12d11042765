<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Closure;
use Flow\ETL\Foundation\Calculator\Rounding;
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

    public static function names(): array
    {
        return ['round', 'floor', 'ceil', 'RoundedDivision'];
    }

    public static function of(Operands $call): string
    {
        $function = $call->function;

        return match (true) {
            $function instanceof RoundedDivision => self::quotient($function, $call),
            $call->name() === 'round' => self::round($call),
            $call->kind(0) === ColumnKind::Decimal => "CAST({$call->name()}({$call->at(0)}) AS {$call->result()})",
            // Spark's result is an integer, which cannot hold the floats that have no fraction anyway.
            $call->kind(0) === ColumnKind::Float => self::ofFloat($call->at(0), static fn(string $x): string => "double({$call->name()}({$x}))"),
            default => $call->at(0),
        };
    }

    /**
     * Half up, and exact: the remainder of a whole division decides, since Spark's own quotient is rounded already.
     *
     * @throws Unsendable
     */
    public static function divided(string $dividend, int $dividendScale, string $divisor, int $divisorScale, DecimalType $result): string
    {
        $finest = max($dividendScale, $divisorScale + $result->scale + 1);

        if ($finest > 18) {
            throw new Unsendable('Spark cannot divide exactly to so many decimals');
        }

        // What is left of the dividend is a whole number of steps, so its quotient has one more decimal than is wanted, and no rest.
        $unit = '0.' . str_repeat('0', $result->scale) . '1BD';

        return Sql::letBoth($dividend, $divisor, static fn(string $a, string $b): string => "CAST(({$a} - {$a} % ({$b} * {$unit})) / {$b} AS " . SqlTypes::of($result) . ')');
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

        $digits = 'int(' . $call->arguments->add($type instanceof DecimalType ? min($places, $type->scale) : $places) . ')';

        return match ($call->kind(0)) {
            ColumnKind::Decimal => "CAST({$function}({$call->at(0)}, {$digits}) AS {$call->result()})",
            ColumnKind::Float => self::ofFloat($call->at(0), static fn(string $x): string => "{$function}({$x}, {$digits})"),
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
        return Sql::let($float, static fn(string $x): string => "IF(abs({$x}) < 4503599627370496D, abs({$round($x)}) * sign({$x}), {$x})");
    }

    private static function quotient(RoundedDivision $division, Operands $call): string
    {
        $result = Expressions::type($division);
        $scale = static fn(Type $type): int => $type instanceof DecimalType ? $type->scale : 0;

        if (!$result instanceof DecimalType || !in_array($division->rounding(), [Rounding::HALF_UP, RoundMode::halfUp], true)) {
            throw new Unsendable('divide() with a scale is sent for decimals that round half up only');
        }

        return self::divided($call->at(0), $scale($call->type(0)), $call->at(1), $scale($call->type(1)), $result);
    }
}
