<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Joins;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\ArrayExtractor;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\IO\Extractor\RejectingSource;
use Flow\ETL\IO\Extractor\RowsExtractor;
use Flow\ETL\IO\Extractor\SequenceExtractor;
use Flow\ETL\Operators\Aggregate\GroupByAggregationProcessor;
use Flow\ETL\Operators\ExpressionStep;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Processor\SortProcessor;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\Transformer\DropDuplicatesTransformer;
use Flow\ETL\Operators\Transformer\ExpandTransformer;
use Flow\ETL\Operators\Transformer\LimitTransformer;
use Flow\ETL\Operators\Transformer\OffsetTransformer;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\RowIndexStep;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\NumberRows;
use Flow\ETL\Planning\Physical\Concat;
use Flow\ETL\Planning\Physical\HoldStep;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\KeyFilterStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;

/**
 * Which parts of a plan can be given fewer rows, or run at another time, without anyone noticing.
 *
 * @internal
 */
final class Effects
{
    /** Whether the top node neither fails on a row, nor shows it, nor counts it. Only a sum may still overflow. */
    public static function allowFewerRows(LogicalPlan $part): bool
    {
        // These numbers only have to rise.
        if ($part->node instanceof NumberRows) {
            return true;
        }

        $inputs = array_map(static fn(LogicalPlan $input): PhysicalPlan => $input->physical(), $part->inputs);

        for ($open = [$part->physical()]; ($node = array_pop($open)) !== null;) {
            if (in_array($node, $inputs, true)) {
                continue;
            }

            if (!self::takesAnyRows($node)) {
                return false;
            }

            array_push($open, ...$node->inputs);
        }

        return true;
    }

    /** Whether the plan only turns stored rows into others, the same ones every time. It may fail. */
    public static function allowAnyTime(LogicalPlan $plan): bool
    {
        foreach ($plan->physical()->operators() as $step) {
            $allows = match (true) {
                $step instanceof Scan => self::isStored($step->extractor),
                $step instanceof ExpressionStep, $step instanceof JoinStep => array_filter(
                    $step->functions(),
                    static fn(ScalarFunction $function): bool => (
                        Expressions::columns($function) === null
                        || !$function->deterministic()
                    ),
                ) === [],
                default => $step instanceof Concat
                    || $step instanceof Processor
                    || $step instanceof HoldStep
                    || $step instanceof RowIndexStep
                    || $step instanceof LimitTransformer
                    || $step instanceof OffsetTransformer
                    || $step instanceof ExpandTransformer
                    || self::neverFails($step),
            };

            if (!$allows) {
                return false;
            }
        }

        return true;
    }

    public static function hasRejects(Extractor $source): bool
    {
        return $source instanceof RejectingSource && $source->rejectLoader() !== null;
    }

    private static function takesAnyRows(PhysicalPlan $node): bool
    {
        $step = $node->operator;

        return match (true) {
            $step instanceof ExpressionStep => !Expressions::canFail($step->function)
                && $step->function->deterministic()
                && !($step instanceof ScalarFunctionTransformer && $step->refusesNull),
            $step instanceof JoinStep => array_filter(
                $step->functions(),
                static fn(ScalarFunction $function): bool => (
                    Expressions::canFail($function) || !$function->deterministic()
                ),
            ) === [],
            $step instanceof Concat => array_filter(
                $node->inputs,
                static fn(PhysicalPlan $input): bool => !$step->takesAsItIs($input->output()),
            ) === [],
            default => $step instanceof Scan
                || $step instanceof SortProcessor
                || $step instanceof GroupByAggregationProcessor
                || self::neverFails($step),
        };
    }

    private static function neverFails(Step $step): bool
    {
        return (
            $step instanceof Projection
            || $step instanceof KeyFilterStep
            || $step instanceof DropDuplicatesTransformer
        );
    }

    private static function isStored(Extractor $source): bool
    {
        return match (true) {
            $source instanceof FileSource => $source->isRepeatable() && !self::hasRejects($source),
            $source instanceof ArrayExtractor => $source->statistics()->rows->exactly() !== null,
            default => $source instanceof RowsExtractor || $source instanceof SequenceExtractor,
        };
    }
}
