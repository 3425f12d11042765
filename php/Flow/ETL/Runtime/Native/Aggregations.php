<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\Aggregate\Average;
use Flow\ETL\Functions\Aggregate\Collect;
use Flow\ETL\Functions\Aggregate\CollectUnique;
use Flow\ETL\Functions\Aggregate\Count;
use Flow\ETL\Functions\Aggregate\CountDistinct;
use Flow\ETL\Functions\Aggregate\First;
use Flow\ETL\Functions\Aggregate\FirstNotNull;
use Flow\ETL\Functions\Aggregate\Last;
use Flow\ETL\Functions\Aggregate\Max;
use Flow\ETL\Functions\Aggregate\Median;
use Flow\ETL\Functions\Aggregate\Min;
use Flow\ETL\Functions\Aggregate\StandardDeviation;
use Flow\ETL\Functions\Aggregate\StringAggregate;
use Flow\ETL\Functions\Aggregate\Sum;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Native\NoKernel;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\SortOrder;

/**
 * Describes aggregating functions to the engine.
 *
 * @internal
 */
final class Aggregations
{
    /**
     * @param ?int $column null for a count of rows
     *
     * @return array<string, mixed> one entry, under the kernel's name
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
            $function instanceof Count => ['count' => $column],
            $function instanceof First => ['first' => $column],
            $function instanceof Last => ['last' => $column],
            $function instanceof FirstNotNull => ['first_not_null' => $column],
            $function instanceof Min && $isRanked => ['min' => $column],
            $function instanceof Max && $isRanked => ['max' => $column],
            $function instanceof Sum && ($function->exact ? $isExact : $isNumber) => ['sum' => $column],
            $function instanceof Average && ($function->exact ? $isExact : $isNumber) => ['average' => [
                $column,
                self::mean($function),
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
     * @return array<string, mixed>
     *
     * @throws NoKernel
     */
    public static function mean(Average $average): array
    {
        return (
            $average->rounding !== Rounding::UNNECESSARY && $average->scale >= 0 && $average->scale <= 0xffff
                ? ['scale' => $average->scale, 'rounding' => strtolower($average->rounding->name)]
                : throw new NoKernel('average() has no native kernel for this scale and rounding')
        );
    }
}
