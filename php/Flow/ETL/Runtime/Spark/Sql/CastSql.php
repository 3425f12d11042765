<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Conversion\Conversions;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\IntegerType;

/**
 * Casts. Each is written to give null where ours fails, so Spark's wider idea of a number or a boolean never counts.
 *
 * @internal
 */
final class CastSql implements Family
{
    /** The sign, the digits before and after the point, and the exponent. */
    private const NUMBER = '\A\s*([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?\s*\z';

    public function names(): array
    {
        return ['Cast', 'NumberInText', 'exactFloat', 'isNumeric'];
    }

    public function of(Operands $call): string
    {
        [$from, $to] = [$call->type(0), Expressions::type($call->function)];

        if ($call->name() === 'isNumeric') {
            return $call->kind(0) === ColumnKind::String
                ? "coalesce({$call->at(0)} RLIKE {$call->arguments->add(self::NUMBER)}, FALSE)"
                : throw $call->refusal('of anything but text');
        }

        if ($call->function instanceof Cast && !$call->function->canFail()) {
            return self::orNull($call);
        }

        return Sql::let(
            $call->at(0),
            static fn(string $x): string => (
                "CASE WHEN {$x} IS NOT NULL THEN coalesce("
                . (
                    $call->name() === 'exactFloat'
                        ? "IF({$x} < 9223372036854775296 AND bigint(double({$x})) = {$x}, double({$x}), NULL)"
                        : self::convert($x, $from, $to, $call->arguments)
                )
                . ', '
                . Sql::fail(
                    "Cannot convert {$from->toString()} to {$to->toString()}. Correct the value, or get null with optional().",
                    $call->arguments,
                    $x,
                )
                . ') END'
            ),
        );
    }

    public static function orNull(Operands $call): string
    {
        return self::convert($call->at(0), $call->type(0), Expressions::type($call->function), $call->arguments);
    }

    private static function convert(string $value, Type $from, Type $to, Arguments $arguments): string
    {
        [$source, $type] = [ColumnKind::of($from), SqlTypes::of($to)];

        return (
            match (true) {
                Conversions::converter($from, $to) === null => "CAST({$value} AS {$type})",
                $to instanceof NumericStringType => null,
                $source === ColumnKind::String => self::fromText($value, $to, $arguments),
                $source === ColumnKind::Float => self::fromFloat($value, $to),
                $source === ColumnKind::Date, $source === ColumnKind::DateTime => self::fromMoment(
                    $value,
                    $from,
                    $to,
                    $arguments,
                ),
                in_array($source, [ColumnKind::Integer, ColumnKind::Decimal, ColumnKind::Boolean], true)
                    => match (ColumnKind::of($to)) {
                    ColumnKind::String, ColumnKind::Float, ColumnKind::Boolean => "CAST({$value} AS {$type})",
                    // Spark unwraps a plain cast in a comparison, which then reaches the scan.
                    ColumnKind::Integer, ColumnKind::Decimal => (
                        Conversions::alwaysSucceeds($from, $to) ? 'CAST' : 'try_cast'
                    ) . "({$value} AS {$type})",
                    default => null,
                },
                default => null,
            } ?? throw new Unsendable(
                "Spark has no exact match for a cast of {$source->value} to "
                . ($to instanceof DecimalType ? $to->toString() : ColumnKind::of($to)->value),
            )
        );
    }

    private static function fromText(string $text, Type $to, Arguments $arguments): ?string
    {
        $number = $arguments->add(self::NUMBER);
        $convert = match (ColumnKind::of($to)) {
            ColumnKind::Boolean => static fn(string $x): string => (
                "CASE WHEN {$x} RLIKE {$arguments->add('(?i)\A(true|1|yes|on)\z')} THEN TRUE"
                . " WHEN {$x} RLIKE {$arguments->add('(?i)\A(false|0|no|off)\z')} THEN FALSE END"
            ),
            ColumnKind::Float => static fn(string $x): string => (
                "CASE WHEN {$x} IN ('NAN', 'INF', '-INF') OR {$x} RLIKE {$number}"
                . ' AND '
                . Sql::isFinite("try_cast({$x} AS DOUBLE)")
                . " THEN try_cast({$x} AS DOUBLE) END"
            ),
            ColumnKind::Integer => static fn(string $x): string => (
                "CASE WHEN {$x} RLIKE {$arguments->add('\A-?\d+\z')} THEN try_cast({$x} AS BIGINT)"
                . ' ELSE try_cast('
                . self::truncated($x, 0, $number)
                . ' AS BIGINT) END'
            ),
            // One more decimal decides the rounding.
            default => $to instanceof DecimalType
                ? static fn(string $x): string => (
                    'try_cast(' . self::truncated($x, $to->scale + 1, $number) . ' AS ' . SqlTypes::of($to) . ')'
                )
                : null,
        };

        return $convert === null ? null : Sql::let($text, $convert);
    }

    /** The number as text with no exponent, cut after so many decimals. Null if it is no number. */
    private static function truncated(string $text, int $decimals, string $pattern): string
    {
        $part = static fn(int $group): string => "regexp_extract({$text}, {$pattern}, {$group})";
        $exponent = "try_cast(IF({$part(4)} = '', '0', {$part(4)}) AS INT)";
        $units = "rpad(concat({$part(2)}, {$part(3)}), greatest(0, length({$part(
            2,
        )}) + {$exponent} + {$decimals}), '0')";

        return (
            "CASE WHEN {$text} RLIKE {$pattern} AND {$exponent} BETWEEN -400 AND 400"
            . " THEN concat({$part(1)}, '0', {$units}"
            . ($decimals === 0 ? '' : ", 'E-{$decimals}'")
            . ') END'
        );
    }

    private static function fromFloat(string $float, Type $to): ?string
    {
        return match (true) {
            $to instanceof IntegerType => Sql::let(
                $float,
                static fn(string $x): string => "CASE WHEN {$x} < 9223372036854775808D AND {$x} >= -9223372036854775808D THEN try_cast({$x} AS BIGINT) END",
            ),
            $to instanceof BooleanType => Sql::let(
                $float,
                static fn(string $x): string => 'CASE WHEN ' . Sql::isFinite($x) . " THEN {$x} + 0D != 0D END",
            ),
            $to instanceof DecimalType
                && max($to->scale, $to->precision - $to->scale - 1) <= RoundingSql::MOST_FLOAT_PLACES
                => "try_cast({$float} AS " . SqlTypes::of($to) . ')',
            default => null,
        };
    }

    private static function fromMoment(string $moment, Type $from, Type $to, Arguments $arguments): ?string
    {
        $zone = new ZoneSql($from, $arguments);
        $micros = ZoneSql::micros($moment);

        return match (ColumnKind::of($to)) {
            ColumnKind::Date => "date({$zone->clock($moment)})",
            ColumnKind::DateTime => (new ZoneSql($to, $arguments))->instant("timestamp({$moment})"),
            ColumnKind::Integer => "unix_seconds(timestamp({$moment}))",
            ColumnKind::Float => "(double({$micros}) / 1000000D)",
            default => null,
        };
    }
}
