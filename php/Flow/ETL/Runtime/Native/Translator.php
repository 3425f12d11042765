<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Format\FileScan;
use Flow\ETL\IO\Format\FileWrite;
use Flow\ETL\IO\Format\NativeSink;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\TableLoader;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\Operators\Aggregate\GroupByAggregationProcessor;
use Flow\ETL\Operators\ExpressionStep;
use Flow\ETL\Operators\Processor\RepartitionProcessor;
use Flow\ETL\Operators\Processor\SortProcessor;
use Flow\ETL\Operators\Processor\TopNProcessor;
use Flow\ETL\Operators\Processor\WindowProcessor;
use Flow\ETL\Operators\Transformer\CheckStep;
use Flow\ETL\Operators\Transformer\DropDuplicatesTransformer;
use Flow\ETL\Operators\Transformer\ExpandTransformer;
use Flow\ETL\Operators\Transformer\LimitTransformer;
use Flow\ETL\Operators\Transformer\OffsetTransformer;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\RowIndexStep;
use Flow\ETL\Operators\Transformer\SchemaValidationTransformer;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Physical\Concat;
use Flow\ETL\Planning\Physical\HoldStep;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\KeyFilterStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Runtime\Engine\ErrorGuard;
use Flow\ETL\Runtime\FlowContext;
use Flow\Native\Shape;

/**
 * Finds the native counterpart of each node of a physical plan, or the reason why there is none.
 *
 * @internal
 */
final class Translator
{
    /** Null for a union that passes the batches of its inputs on as they are. */
    public static function source(PhysicalPlan $node): FileScan|string|null
    {
        $source = $node->operator;

        if ($source instanceof Scan) {
            return FileScan::of($source->extractor, $source->criteria);
        }

        foreach ($node->inputs as $position => $input) {
            $column = $source instanceof Concat ? $source->firstCast($input->output()) : null;

            if ($column !== null) {
                return sprintf('column "%s" of source %d is cast', $column, $position + 1);
            }
        }

        return null;
    }

    /**
     * @param ?FlowContext $context null if the plan is only explained
     * @param bool $isWanted whether anything looks at the node's output
     * @return Part|string|null null if the engine has nothing to do, as for a rename
     */
    public static function node(
        PhysicalPlan $node,
        ?FlowContext $context = null,
        bool $isWanted = true,
        ?ErrorGuard $guard = null,
    ): Part|string|null {
        try {
            return self::step($node, $context, $isWanted, $guard);
        } catch (NoKernel $missing) {
            return $missing->getMessage();
        }
    }

    private static function step(
        PhysicalPlan $node,
        ?FlowContext $context,
        bool $isWanted,
        ?ErrorGuard $guard,
    ): Part|string|null {
        $step = $node->step();

        return match (true) {
            $step instanceof ExpressionStep => new ExpressionPart($step, $guard),
            $step instanceof Projection => $step->onlyRenames
                ? null
                : new PlainStep(['rows' => ['select' => $step->indexes]]),
            $step instanceof LimitTransformer => PlainStep::slice(0, $step->limit, $step->drains),
            $step instanceof OffsetTransformer => PlainStep::slice($step->offset),
            $step instanceof GroupByAggregationProcessor => new AggregatePart($step),
            $step instanceof SortProcessor, $step instanceof TopNProcessor => new PlainStep([
                'sort' => self::sort($step),
            ]),
            $step instanceof DropDuplicatesTransformer => new PlainStep(['distinct' => self::byKey($step)]),
            $step instanceof RepartitionProcessor => new PlainStep(['repartition' => self::byKey($step)]),
            $step instanceof ExpandTransformer => new PlainStep(['expand' => $step->lists]),
            $step instanceof RowIndexStep => new PlainStep(['row_number' => [
                'first' => $step->transformer->startFrom->value,
                'position' => $step->output()->indexOf($step->transformer->column),
            ]]),
            $step instanceof SchemaValidationTransformer => $step->required === [] ? null : new ValidationPart($step),
            $step instanceof CheckStep => new CheckPart($step, $context?->log->rejects()),
            $step instanceof WindowProcessor => new WindowPart($step),
            $step instanceof JoinStep => new JoinPart($step, $node->inputs[1], $context),
            $step instanceof KeyFilterStep => new KeyFilterPart($step, $context),
            $step instanceof HoldStep => null,
            $step instanceof WriteStep => self::write($step, $isWanted),
            default => 'it runs PHP code',
        };
    }

    /** @return array{by: list<!Shape::SortKey>, limit: ?int, spilling: !Shape::Spilling} */
    private static function sort(SortProcessor|TopNProcessor $step): array
    {
        return [
            'by' => Settings::order($step->input(), $step->columns),
            'limit' => $step instanceof TopNProcessor ? $step->limit : null,
            'spilling' => Settings::spilling($step->budget),
        ];
    }

    /** @return array{list<int>, !Shape::Spilling} */
    private static function byKey(DropDuplicatesTransformer|RepartitionProcessor $step): array
    {
        return [$step->keys, Settings::spilling($step->budget)];
    }

    private static function write(WriteStep $step, bool $isWanted): Part|string
    {
        [$loader, $layout] = [$step->loader, $step->layout];

        if ($loader instanceof TableLoader) {
            return $loader->nativeWrite($step->input(), $isWanted);
        }

        if (!$loader instanceof FileLoader || !$loader instanceof NativeSink || $layout === null) {
            return Expressions::shortName($loader) . ' writes in PHP';
        }

        $format = $loader->isSkipping()
            ? 'the destination exists, so nothing is written'
            : $loader->nativeFormat($layout);

        return is_string($format) ? $format : new FileWrite($format, $layout, $loader, $isWanted);
    }
}
