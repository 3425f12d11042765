<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\Aggregate\Average;
use Flow\ETL\Functions\Aggregate\Correlation;
use Flow\ETL\Functions\Aggregate\Count;
use Flow\ETL\Functions\Aggregate\Max;
use Flow\ETL\Functions\Aggregate\Min;
use Flow\ETL\Functions\Aggregate\StandardDeviation;
use Flow\ETL\Functions\Aggregate\Sum;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;

/**
 * The aggregates that no order of the rows can change, for a group or for a window's frame.
 *
 * @internal
 */
final class SummarySql
{
    /** @param string $over the window's clause with a space before it, or nothing for a group */
    public function __construct(
        private readonly Scope $scope,
        private readonly string $over = '',
    ) {}

    /** @throws Unsendable */
    public function of(AggregatingFunction $function): string
    {
        $name = $function->reference()?->to();

        if ($name === null) {
            return "count(*){$this->over}";
        }

        [$x, $type] = [$this->scope->column($name), $this->scope->schema->get($name)->type()];
        $result = $function->definition($this->scope->schema)->type();
        $kind = ColumnKind::of($type);
        $isNumber = in_array(
            $kind,
            [ColumnKind::Integer, ColumnKind::Decimal, ColumnKind::Float, ColumnKind::Null],
            true,
        );

        if (
            ($function instanceof Sum || $function instanceof Average)
            && $function->exact
            && $kind === ColumnKind::Float
        ) {
            throw new Unsendable('Spark has no exact match for an exact sum of floats');
        }

        return match (true) {
            $function instanceof Count => "count({$x}){$this->over}",
            $function instanceof Min => "min({$x}){$this->over}",
            $function instanceof Max => "max({$x}){$this->over}",
            $function instanceof Sum && $isNumber => $kind === ColumnKind::Integer
                ? "bigint({$this->integerTotal($x)})"
                : "CAST(sum({$x}){$this->over} AS " . SqlTypes::of($result) . ')',
            $function instanceof Average && $isNumber => $this->average($function, $x, $type, $result),
            $function instanceof StandardDeviation && $isNumber => "IF({$this->isConstant(
                "double({$x})",
            )} AND count({$x}){$this->over} > 1, 0D, stddev_samp(double({$x})){$this->over})",
            $function instanceof Correlation => $this->correlation(
                ContainerSql::field($x, $type, 0),
                ContainerSql::field($x, $type, 1),
            ),
            default => throw new Unsendable(
                'Spark has no exact match for '
                . Expressions::shortName($function)
                . ($this->over === '' ? " of {$kind->value}" : ' over this frame'),
            ),
        };
    }

    /** In two halves, so that no partial sum overflows. That is several times faster than a sum of decimals. */
    private function integerTotal(string $x): string
    {
        return "(CAST(sum({$x} DIV 4294967296){$this->over} AS DECIMAL(19,0)) * 4294967296BD + sum({$x} % 4294967296){$this->over})";
    }

    private function average(Average $average, string $x, Type $type, Type $result): string
    {
        [$count, $scale] = ["count({$x}){$this->over}", $average->scale];

        if (
            $scale !== null
            && ($average->rounding !== Rounding::HALF_UP || $scale < 0 || $scale > RoundingSql::MOST_FLOAT_PLACES)
        ) {
            throw new Unsendable('Spark has no exact match for average() with this scale and rounding');
        }

        if ($result instanceof DecimalType && $type instanceof DecimalType) {
            $total = new DecimalType(min($type->precision + 10, DecimalType::MAX_PRECISION), $type->scale);

            return RoundingSql::divided(
                "sum({$x}){$this->over}",
                $total,
                $count,
                0,
                $type->precision - $type->scale,
                $result,
            );
        }

        $mean = match (true) {
            // One division of units by units, as ours is.
            $type instanceof DecimalType
                => "try_divide(double(replace(string(sum({$x}){$this->over}), '.', '')), {$count} * 1E{$type->scale}D)",
            $type instanceof IntegerType
                => "try_divide(double(sum(CAST({$x} AS DECIMAL(19,0))){$this->over}), double({$count}))",
            default => "avg(double({$x})){$this->over}",
        };

        return match (true) {
            $scale === null => $mean,
            // The last bits of Spark's sum could tip the rounding.
            $type instanceof FloatType => throw new Unsendable(
                'Spark has no exact match for average() of floats with a scale',
            ),
            default => Sql::let(
                $mean,
                static fn(string $m): string => "IF(abs({$m}) < 4503599627370496D, round({$m}, {$scale}), {$m})",
            ),
        };
    }

    private function correlation(string $x, string $y): string
    {
        [$x, $y] = ["IF({$y} IS NULL, NULL, {$x})", "IF({$x} IS NULL, NULL, {$y})"];
        $ratio = "try_divide(covar_samp({$x}, {$y}){$this->over}, stddev_samp({$x}){$this->over} * stddev_samp({$y}){$this->over})";
        $isFinite = Sql::isFinite("(max(abs({$x})){$this->over} + max(abs({$y})){$this->over})");

        return Sql::let(
            "IF({$isFinite} AND ({$this->isConstant($x)} OR {$this->isConstant($y)}), NULL, {$ratio})",
            static fn(string $r): string => "IF(abs({$r}) > 1D, sign({$r}), {$r})",
        );
    }

    /** Spark's partial means are rounded, which leaves equal numbers a trace of a spread. */
    private function isConstant(string $float): string
    {
        return "max({$float}){$this->over} - min({$float}){$this->over} = 0D";
    }
}
