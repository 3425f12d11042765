<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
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
use Flow\ETL\Functions\Aggregate\NumberAggregate;
use Flow\ETL\Functions\Aggregate\StandardDeviation;
use Flow\ETL\Functions\Aggregate\StringAggregate;
use Flow\ETL\Functions\Aggregate\Sum;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\KernelEncoder;
use Flow\ETL\IO\Native\NoKernel;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\SortOrder;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;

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
     * @return string|array<string, mixed>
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
        $result = $average->definition($input)->type() instanceof DecimalType ? 'decimal' : 'rounded';

        return (
            $rounding !== null && $scale >= 0 && $scale <= 0xffff
                ? [$result => ['scale' => $scale, 'rounding' => $rounding]]
                : throw new NoKernel('average() has no native kernel for this scale and rounding')
        );
    }

    /** The answer to the engine, which asks only when a result does not fit its type. */
    public static function overflow(?AggregatingFunction $function, Type $type): Answer
    {
        return new Answer(
            failure: $function instanceof NumberAggregate
                ? $function->overflow($type)
                : throw new InvalidLogicException('Only an aggregate of numbers can overflow.'),
        );
    }
}
