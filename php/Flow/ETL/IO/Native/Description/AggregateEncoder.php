<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Functions\Aggregate\Average;
use Flow\ETL\Functions\Aggregate\Collect;
use Flow\ETL\Functions\Aggregate\CollectUnique;
use Flow\ETL\Functions\Aggregate\Correlation;
use Flow\ETL\Functions\Aggregate\Count;
use Flow\ETL\Functions\Aggregate\CountDistinct;
use Flow\ETL\Functions\Aggregate\ExtremeBy;
use Flow\ETL\Functions\Aggregate\First;
use Flow\ETL\Functions\Aggregate\FirstPlace;
use Flow\ETL\Functions\Aggregate\Last;
use Flow\ETL\Functions\Aggregate\Max;
use Flow\ETL\Functions\Aggregate\Min;
use Flow\ETL\Functions\Aggregate\MultisetHash;
use Flow\ETL\Functions\Aggregate\Quantile;
use Flow\ETL\Functions\Aggregate\StandardDeviation;
use Flow\ETL\Functions\Aggregate\StringAggregate;
use Flow\ETL\Functions\Aggregate\Sum;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\SortOrder;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * Describes aggregating functions to the engine.
 *
 * @internal
 */
final class AggregateEncoder
{
    /**
     * @param ?int $column null for a count of rows
     *
     * @return !Shape::Aggregation one entry, under the kernel's name
     *
     * @throws NoKernel
     */
    public static function encode(AggregatingFunction $function, Schema $input, ?int $column): array
    {
        $kind = $column === null ? ColumnKind::Null : ColumnKind::of($input->all()[$column]->type());
        $isExact = $kind === ColumnKind::Integer || $kind === ColumnKind::Decimal;
        $isNumber = $isExact || $kind === ColumnKind::Float;
        $isRanked = $kind !== ColumnKind::Boolean && $kind !== ColumnKind::Null;

        return match (true) {
            $function instanceof Count, $column === null => ['count' => $column],
            $function instanceof First => $function->ignoresNulls
                ? ['first_not_null' => $column]
                : ['first' => $column],
            $function instanceof Last => $function->ignoresNulls ? ['last_not_null' => $column] : ['last' => $column],
            $function instanceof ExtremeBy => $function->largest ? ['max_by' => $column] : ['min_by' => $column],
            $function instanceof Correlation => ['correlation' => $column],
            $function instanceof FirstPlace => ['first_place' => $column],
            $function instanceof Min && $isRanked => ['min' => $column],
            $function instanceof Max && $isRanked => ['max' => $column],
            $function instanceof Sum && ($function->exact ? $isExact : $isNumber) => ['sum' => $column],
            $function instanceof Average && ($function->exact ? $isExact : $isNumber) => ['average' => [
                $column,
                self::mean($function, $input),
            ]],
            $function instanceof StandardDeviation && $isNumber => ['deviation' => $column],
            $function instanceof Quantile && $isNumber => ['quantile' => [$column, self::fraction($function, $input)]],
            $function instanceof Collect => ['gather' => [$column, 'collect']],
            $function instanceof CollectUnique && self::isFlat($input->all()[$column]->type()) => ['gather' => [
                $column,
                'collect_unique',
            ]],
            $function instanceof CountDistinct && !$kind->isNested() => ['count_distinct' => $column],
            $function instanceof MultisetHash => ['digest_sum' => $column],
            $function instanceof StringAggregate && $kind === ColumnKind::String => [
                'gather' => [
                    $column,
                    ['join' => [
                        'separator' => base64_encode($function->separator),
                        'descending' => $function->sort === null ? null : $function->sort === SortOrder::DESC,
                    ]],
                ],
            ],
            default => throw new NoKernel(
                Expressions::shortName($function) . " of {$kind->value} has no native kernel with these options",
            ),
        };
    }

    /** @return !Shape::Fraction */
    public static function fraction(Quantile $quantile, Schema $input): array
    {
        $interpolation = $quantile->accumulator($input)->interpolation;
        [$from, $to] = [$input->get($quantile->reference()->to())->type(), $quantile->definition($input)->type()];

        return [
            'numerator' => $interpolation->numerator,
            'denominator' => $interpolation->denominator,
            'more_decimals' =>
                $from instanceof DecimalType && $to instanceof DecimalType ? $to->scale - $from->scale : 0,
        ];
    }

    /**
     * @return !Shape::Mean
     *
     * @throws NoKernel
     */
    public static function mean(Average $average, Schema $input): string|array
    {
        $scale = $average->scale;

        if ($scale === null) {
            return 'float';
        }

        $rounding = KernelEncoder::rounding($average->rounding);

        if ($rounding === null || $scale < 0 || $scale > 0xffff) {
            throw new NoKernel('average() has no native kernel for this scale and rounding');
        }

        $mean = ['scale' => $scale, 'rounding' => $rounding];

        return (
            $average->definition($input)->type() instanceof DecimalType ? ['decimal' => $mean] : ['rounded' => $mean]
        );
    }

    /** Whether it is not nested, but for the structure of one field that an aggregate's `filter()` puts values in. */
    private static function isFlat(Type $type): bool
    {
        $type = Types::bare($type);
        $fields = $type instanceof StructureType ? array_values($type->elements()) : [$type];

        return count($fields) === 1 && !ColumnKind::of($fields[0])->isNested();
    }
}
