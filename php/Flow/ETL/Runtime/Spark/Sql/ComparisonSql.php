<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Comparison\ComparisonOperator;
use Flow\ETL\Functions\Comparison\InSet;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type\Logical\DecimalType;

/**
 * Comparisons. Spark orders NaN, the two zeros and text as we do, but rounds numbers of unlike types.
 *
 * @internal
 */
final class ComparisonSql implements Family
{
    public function names(): array
    {
        return ['Comparison', 'InSet', 'greatest', 'least', 'stringEqualsTo'];
    }

    public function of(Operands $call): string
    {
        $function = $call->function;

        return match (true) {
            $call->kind(0)->isNested() => throw new Unsendable('lists and structures are not compared in Spark'),
            $function instanceof Comparison => self::comparison($function->operator, $call),
            $function instanceof InSet => self::inSet($function, $call),
            $call->name() === 'stringEqualsTo' => "({$call->at(0)} = {$call->at(1)})",
            count($call->functions) === 1 => $call->at(0),
            default => "{$call->name()}({$call->listed()})",
        };
    }

    private static function comparison(ComparisonOperator $operator, Operands $call): string
    {
        [$left, $right, $sign] = [$call->type(0), $call->type(1), $operator->value];

        return match (true) {
            $left instanceof DecimalType && $right instanceof DecimalType => self::decimals(
                $sign,
                $left,
                $right,
                $call,
            ),
            $call->kind(0) === $call->kind(1) => '(' . self::side($call, 0) . " {$sign} " . self::side($call, 1) . ')',
            $call->kind(0) === ColumnKind::Integer && $call->kind(1) === ColumnKind::Float => '('
                . self::versus($call->at(0), $call->at(1))
                . " {$sign} 0)",
            $call->kind(0) === ColumnKind::Float && $call->kind(1) === ColumnKind::Integer => "(0 {$sign} "
                . self::versus($call->at(1), $call->at(0))
                . ')',
            default => throw new Unsendable('these two types are not compared in Spark'),
        };
    }

    /** Adding zero keeps a test of floats from Parquet, whose bounds leave NaN out and whose dictionaries have two zeros. */
    private static function side(Operands $call, int $position): string
    {
        return $call->kind($position) === ColumnKind::Float ? "({$call->at($position)} + 0D)" : $call->at($position);
    }

    /** The sign of their exact difference. */
    private static function versus(string $integer, string $float): string
    {
        return Sql::letBoth(
            $integer,
            $float,
            static fn(string $i, string $f): string => (
                "CASE WHEN double({$i}) > {$f} THEN 1 WHEN double({$i}) < {$f} THEN -1"
                . " WHEN {$i} IS NULL THEN NULL WHEN {$f} >= 9223372036854775808D THEN -1 ELSE int(sign({$i} - bigint({$f}))) END"
            ),
        );
    }

    private static function decimals(string $sign, DecimalType $left, DecimalType $right, Operands $call): string
    {
        // In the other side's type a constant needs no cast of the column, and so reaches the scan.
        foreach ([[1, $left], [0, $right]] as [$position, $type]) {
            if ($type->isValid($call->constant($position))) {
                $constant = LiteralSql::of($type, $type->cast($call->constant($position)), $call->arguments);

                return $position === 1
                    ? "({$call->at(0)} {$sign} {$constant})"
                    : "({$constant} {$sign} {$call->at(1)})";
            }
        }

        $scale = max($left->scale, $right->scale);

        if (
            (max($left->precision - $left->scale, $right->precision - $right->scale) + $scale)
            <= DecimalType::MAX_PRECISION
        ) {
            return "({$call->at(0)} {$sign} {$call->at(1)})";
        }

        // No type holds both. A number that is too long for the finer scale is beyond all on the other side.
        return Sql::letBoth($call->at(0), $call->at(1), static function (string $a, string $b) use (
            $sign,
            $scale,
        ): string {
            [$fineA, $fineB] = ["try_cast({$a} AS DECIMAL(38,{$scale}))", "try_cast({$b} AS DECIMAL(38,{$scale}))"];

            return (
                "IF({$fineA} IS NULL OR {$fineB} IS NULL,"
                . " sign({$a}) * int({$fineA} IS NULL) {$sign} sign({$b}) * int({$fineB} IS NULL), {$fineA} {$sign} {$fineB})"
            );
        });
    }

    private static function inSet(InSet $set, Operands $call): string
    {
        $members = array_map(
            static fn(mixed $member): string => LiteralSql::of(
                $call->type(0),
                is_float($member) ? $member + 0.0 : $member,
                $call->arguments,
            ),
            [...$set->members, ...($set->hasNull ? [null] : [])],
        );

        return $members === []
            ? "CASE WHEN {$call->at(0)} IS NOT NULL THEN FALSE END"
            : '(' . self::side($call, 0) . ' IN (' . implode(', ', $members) . '))';
    }
}
