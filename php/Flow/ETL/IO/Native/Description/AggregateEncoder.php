<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Functions\Aggregate\Average;
use Flow\ETL\Functions\Aggregate\Collect;
use Flow\ETL\Functions\Aggregate\CollectUnique;
use Flow\ETL\Functions\Aggregate\Count;
use Flow\ETL\Functions\Aggregate\CountDistinct;
use Flow\ETL\Functions\Aggregate\First;
use Flow\ETL\Functions\Aggregate\FirstNotNull;
use Flow\ETL\Functions\Aggregate\FirstPlace;
use Flow\ETL\Functions\Aggregate\Last;
use Flow\ETL\Functions\Aggregate\Max;
use Flow\ETL\Functions\Aggregate\Median;
use Flow\ETL\Functions\Aggregate\Min;
use Flow\ETL\Functions\Aggregate\StandardDeviation;
use Flow\ETL\Functions\Aggregate\StringAggregate;
use Flow\ETL\Functions\Aggregate\Sum;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\SortOrder;
use Flow\Native\Shape;
use Flow\Types\Type\Logical\DecimalType;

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
            $function instanceof First => ['first' => $column],
            $function instanceof Last => ['last' => $column],
            $function instanceof FirstNotNull => ['first_not_null' => $column],
            $function instanceof FirstPlace => ['first_place' => $column],
            $function instanceof Min && $isRanked => ['min' => $column],
            $function instanceof Max && $isRanked => ['max' => $column],
            $function instanceof Sum && ($function->exact ? $isExact : $isNumber) => ['sum' => $column],
            $function instanceof Average && ($function->exact ? $isExact : $isNumber) => ['average' => [
                $column,
                self::mean($function, $input),
            ]],
            $function instanceof StandardDeviation && $isNumber => ['deviation' => $column],
            $function instanceof Median && $isNumber => ['median' => $column],
            $function instanceof Collect => ['gather' => [$column, 'collect']],
            $function instanceof CollectUnique && !$kind->isNested() => ['gather' => [$column, 'collect_unique']],
            $function instanceof CountDistinct && !$kind->isNested() => ['count_distinct' => $column],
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
}
