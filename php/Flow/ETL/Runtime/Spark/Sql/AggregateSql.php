<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\Aggregate\Collect;
use Flow\ETL\Functions\Aggregate\CollectUnique;
use Flow\ETL\Functions\Aggregate\CountDistinct;
use Flow\ETL\Functions\Aggregate\ExtremeBy;
use Flow\ETL\Functions\Aggregate\First;
use Flow\ETL\Functions\Aggregate\Last;
use Flow\ETL\Functions\Aggregate\Quantile;
use Flow\ETL\Functions\Aggregate\StringAggregate;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\SortOrder;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Value\Decimals;

/**
 * The aggregates of a group. Those that go by the order of the rows take it from the scope's keys.
 *
 * @internal
 */
final class AggregateSql
{
    /** With a larger one, the place of a quantile could overflow. */
    private const LARGEST_DENOMINATOR = 1_000_000;

    /** @throws Unsendable */
    public static function of(AggregatingFunction $function, Scope $scope): string
    {
        $name = $function->reference()?->to();
        $x = $name === null ? '' : $scope->column($name);
        $type = $name === null ? new NullType() : $scope->schema->get($name)->type();
        $kind = ColumnKind::of($type);
        $result = $function->definition($scope->schema)->type();
        $present = "FILTER (WHERE {$x} IS NOT NULL)";

        return match (true) {
            $function instanceof First => "min_by({$x}, "
                . self::place($scope)
                . ')'
                . ($function->ignoresNulls ? " {$present}" : ''),
            $function instanceof Last => "max_by({$x}, "
                . self::place($scope)
                . ')'
                . ($function->ignoresNulls ? " {$present}" : ''),
            $function instanceof ExtremeBy => self::extreme($function->largest, $x, $type, $scope),
            $function instanceof Collect => self::collected($x, $scope),
            $function instanceof CollectUnique && !str_contains(SqlTypes::of($type), 'DOUBLE') => 'array_distinct('
                . self::collected($x, $scope)
                . ')',
            $function instanceof CountDistinct && !$kind->isNested() => "count(DISTINCT {$x})",
            $function instanceof StringAggregate => 'array_join('
                . (
                    $function->sort === null
                        ? self::collected("string({$x})", $scope)
                        : "sort_array(collect_list(string({$x})), "
                        . ($function->sort === SortOrder::ASC ? 'TRUE)' : 'FALSE)')
                )
                . ', '
                . LiteralSql::text($function->separator, $scope->arguments)
                . ')',
            $function instanceof Quantile && $kind !== ColumnKind::String => self::quantile(
                $function,
                $x,
                $type,
                $result,
                $scope,
            ),
            default => (new SummarySql($scope))->of($function),
        };
    }

    /** Whether it asks its scope for the order of the rows. Those keys must all be ascending, with nulls first. */
    public static function needsOrder(AggregatingFunction $function): bool
    {
        return (
            $function instanceof First
            || $function instanceof Last
            || $function instanceof ExtremeBy
            || $function instanceof Collect
            || $function instanceof CollectUnique
            || $function instanceof StringAggregate
            && $function->sort === null
        );
    }

    /** A value that grows from row to row. */
    private static function place(Scope $scope): string
    {
        $keys = array_map(static fn(OrderKey $key): string => $key->descending || $key->nullsLast
            ? throw new Unsendable('it depends on an order of the rows that is not ascending')
            : $key->sql, $scope->order());

        return 'struct(' . ($keys === [] ? '0' : implode(', ', $keys)) . ')';
    }

    private static function collected(string $x, Scope $scope): string
    {
        return "sort_array(collect_list(named_struct('place', " . self::place($scope) . ", 'item', {$x}))).item";
    }

    /** The first of equal ranks wins, so the largest is the smallest of ranks that run backwards. */
    private static function extreme(bool $largest, string $pair, Type $type, Scope $scope): string
    {
        $rank = ContainerSql::field($pair, $type, 1);
        $of = $type instanceof StructureType ? array_values($type->elements())[1] : $type;
        $key = !$largest
            ? $rank
            : match (ColumnKind::of($of)) {
                ColumnKind::Integer => "~{$rank}",
                ColumnKind::Float => "NOT isnan({$rank}), -{$rank}",
                ColumnKind::Decimal => ArithmeticSql::negated($rank, SqlTypes::of($of)),
                ColumnKind::Date, ColumnKind::DateTime => '~' . ZoneSql::micros($rank),
                default => throw new Unsendable('max_by() is sent for numbers, dates and datetimes only'),
            };

        return (
            'min_by('
            . ContainerSql::field($pair, $type, 0)
            . ", struct({$key}, "
            . self::place($scope)
            . ")) FILTER (WHERE {$rank} IS NOT NULL)"
        );
    }

    /** Our own interpolation: Spark's rounds differently, and gives floats for decimals. */
    private static function quantile(Quantile $quantile, string $x, Type $type, Type $result, Scope $scope): string
    {
        $interpolation = $quantile->accumulator($scope->schema)->interpolation;
        $decimals = Decimals::scale($quantile->fraction);

        if (
            $interpolation->denominator > self::LARGEST_DENOMINATOR
            || $type instanceof DecimalType && ($type->scale + $decimals) > DecimalType::MAX_PRECISION
        ) {
            throw new Unsendable('Spark has no exact match for quantile() with so many decimals');
        }

        $whole = "bigint({$scope->arguments->add($interpolation->denominator)})";
        $steps = "(bigint({$scope->arguments->add($interpolation->numerator)}) * (array_size(sorted) - 1))";
        $beyond = "({$steps} % {$whole})";
        [$low, $high] = [
            "get(sorted, int({$steps} DIV {$whole}))",
            "get(sorted, int({$steps} DIV {$whole}) + int({$beyond} > 0))",
        ];

        if ($type instanceof DecimalType) {
            $share = static fn(string $part): string => (
                "CAST(CAST({$part} AS DECIMAL(7,0)) / CAST({$whole} AS DECIMAL(19,0)) AS DECIMAL("
                . ($decimals + 1)
                . ",{$decimals}))"
            );
            $between =
                "CAST({$low} * {$share("{$whole} - {$beyond}")} + {$high} * {$share($beyond)} AS "
                . SqlTypes::of($result)
                . ')';

            return "transform(array(sort_array(collect_list({$x}))), sorted -> {$between})[0]";
        }

        [$ofLow, $ofHigh] = ["double({$whole} - {$beyond})", "double({$beyond})"];
        $sum = "({$low} * {$ofLow} + {$high} * {$ofHigh})";
        $between =
            "CASE WHEN {$low} = {$high} THEN {$low} WHEN "
            . Sql::isFinite($sum)
            . " THEN {$sum} / {$whole}"
            . " ELSE {$low} * ({$ofLow} / {$whole}) + {$high} * ({$ofHigh} / {$whole}) END";

        return "transform(array(sort_array(collect_list(double({$x}) + 0D))), sorted -> {$between})[0]";
    }
}
