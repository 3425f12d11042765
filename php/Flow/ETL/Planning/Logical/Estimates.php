<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\Node\Check;
use Flow\ETL\Planning\Logical\Node\Count;
use Flow\ETL\Planning\Logical\Node\Discard;
use Flow\ETL\Planning\Logical\Node\Distinct;
use Flow\ETL\Planning\Logical\Node\DuplicateRow;
use Flow\ETL\Planning\Logical\Node\ExpandColumn;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Fork;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\LastOfEachKey;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Offset;
use Flow\ETL\Planning\Logical\Node\Pivot;
use Flow\ETL\Planning\Logical\Node\TopN;
use Flow\ETL\Planning\Logical\Node\Transform;
use Flow\ETL\Planning\Logical\Node\Union;
use Flow\ETL\Planning\Logical\Node\Unpivot;
use Flow\ETL\Planning\Logical\Node\Until;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Schema;
use WeakMap;

/**
 * Estimates the rows and bytes of each node from the statistics of the sources. Those may take I/O, so nothing is
 * worked out until it is asked for. Bytes are the stored ones, shared evenly among the cells.
 *
 * @internal
 */
final class Estimates
{
    /** @var WeakMap<LogicalPlan, Statistics> */
    private WeakMap $known;

    /** @var WeakMap<LogicalPlan, float> */
    private WeakMap $shares;

    /** @param bool $isRough whether to guess the rows of each source cheaply, and leave the bytes out */
    public function __construct(
        private readonly bool $isRough = false,
    ) {
        /** @var WeakMap<LogicalPlan, float> */
        $this->shares = new WeakMap();
        /** @var WeakMap<LogicalPlan, Statistics> */
        $this->known = new WeakMap();
    }

    public function of(LogicalPlan $plan): Statistics
    {
        return $this->known[$plan] ??= $this->estimate($plan);
    }

    public function count(LogicalPlan $plan): int
    {
        return $this->of($plan)->rows->estimate() ?? SourceRows::UNKNOWN;
    }

    /** The share of its rows that filters and limits leave, and so of the rows that refer to them by a key. */
    public function share(LogicalPlan $plan): float
    {
        return $this->shares[$plan] ??= $this->shareLeft($plan);
    }

    private function shareLeft(LogicalPlan $plan): float
    {
        $node = $plan->node;
        $inputs = array_map($this->share(...), $plan->inputs);
        $first = $inputs[0] ?? 1.0;

        return match (true) {
            $node instanceof Read => Selectivity::of(...$node->exactConditions()),
            $node instanceof Filter && !$node->isHint => $first * Selectivity::of($node->condition),
            $node instanceof Union => max([0.0, ...$inputs]),
            $node instanceof Join && $node->type->dropsUnmatched() => (float) array_product($inputs),
            $node instanceof Limit, $node instanceof TopN => $first
                * min(1.0, $node->limit / max(1, $this->count($plan->inputs[0]))),
            default => $first,
        };
    }

    private function estimate(LogicalPlan $plan): Statistics
    {
        [$node, $inputs, $cellBytes] = [$plan->node, [], []];

        if ($node instanceof Read) {
            [$whole, $share] = $this->isRough
                ? [
                    new Statistics(Cardinality::approximately(SourceRows::of($node))),
                    Selectivity::of(...$node->rowConditions()),
                ]
                : [$node->extractor->statistics(), $this->share($plan)];
            $rows = self::slice(
                $node->conditions === [] ? $whole->rows : self::scaled($whole->rows, $share),
                $node->offset,
                $node->limit,
            );

            return (
                $rows === $whole->rows && $node->columns === null ? $whole : self::sized($rows, $plan, [self::cellBytes(
                        $whole,
                        $node->sourceSchema(),
                    )])
            );
        }

        foreach ($plan->inputs as $input) {
            $inputs[] = $this->of($input);
            $cellBytes[] = self::cellBytes($this->of($input), $input->physical()->output());
        }

        [$first, $second] = [$inputs[0] ?? new Statistics(), $inputs[1] ?? new Statistics()];

        return match (true) {
            $node instanceof Union => Statistics::total($inputs),
            $node instanceof Fork => $first,
            $node instanceof Join => self::sized(
                $this->joined($plan, $node, $first->rows, $second->rows),
                $plan,
                $cellBytes,
            ),
            default => self::sized(self::rows($node, $first->rows), $plan, $cellBytes),
        };
    }

    private static function rows(Node|Source $node, Cardinality $input): Cardinality
    {
        return match (true) {
            $node instanceof Count, $node instanceof Aggregate && $node->keys === [] => Cardinality::exact(1),
            $node instanceof Discard => Cardinality::exact(0),
            $node instanceof Limit, $node instanceof TopN => self::slice($input, 0, $node->limit),
            $node instanceof Offset => self::slice($input, $node->offset, null),
            $node instanceof Filter && !$node->isHint => self::scaled($input, Selectivity::of($node->condition)),
            $node instanceof Aggregate,
            $node instanceof Pivot,
            $node instanceof Check,
            $node instanceof Distinct,
            $node instanceof LastOfEachKey,
            $node instanceof Until,
            $node instanceof DuplicateRow,
                => self::scaled($input, 1.0),
            $node instanceof Unpivot => self::scaled($input, count($node->columns)),
            $node instanceof ExpandColumn, $node instanceof Transform => Cardinality::unknown(),
            default => $input,
        };
    }

    /** A join on keys is taken to follow a foreign key, so each row of the larger side finds one match. */
    private function joined(LogicalPlan $plan, Join $join, Cardinality $left, Cardinality $right): Cardinality
    {
        $others = $right->estimate();
        $ofLeft = $join->type->keepsUnmatchedLeft() ? 1.0 : $this->share($plan->inputs[1]);
        $ofRight = $join->type->keepsUnmatchedRight() ? 1.0 : $this->share($plan->inputs[0]);

        return match (true) {
            $join->isAsOf() => $left,
            !$join->type->hasRightColumns() => self::scaled($left, $ofLeft),
            $others === null || $left->estimate() === null => Cardinality::unknown(),
            $join->isCross() => self::scaled($left, $others),
            default => Cardinality::approximately((int) ceil(max(
                (int) $left->estimate() * $ofLeft,
                $others * $ofRight,
            ))),
        };
    }

    private static function slice(Cardinality $rows, int $offset, ?int $limit): Cardinality
    {
        $count = min(max(0, ($rows->estimate() ?? PHP_INT_MAX) - $offset), $limit ?? PHP_INT_MAX);

        return match (true) {
            $offset === 0 && $limit === null => $rows,
            $rows->exactly() !== null => Cardinality::exact($count),
            $rows->estimate() !== null => Cardinality::approximately($count),
            default => $limit === null ? $rows : Cardinality::atMost($limit),
        };
    }

    private static function scaled(Cardinality $count, float $factor): Cardinality
    {
        $estimate = $count->estimate();

        return $estimate === null
            ? $count
            : Cardinality::approximately((int) min(ceil($estimate * $factor), PHP_INT_MAX >> 1));
    }

    private static function cellBytes(Statistics $statistics, Schema $schema): ?float
    {
        [$rows, $size] = [$statistics->rows->estimate(), $statistics->size->estimate()];

        return $rows === null || $size === null ? null : $size / max(1.0, (float) $rows * $schema->count());
    }

    /** @param list<?float> $cellBytes of each input */
    private static function sized(Cardinality $rows, LogicalPlan $plan, array $cellBytes): Statistics
    {
        return new Statistics(
            $rows,
            in_array(null, $cellBytes, true)
                ? null
                : self::scaled(
                    $rows,
                    (array_sum(array_filter($cellBytes)) / count($cellBytes)) * $plan->physical()->output()->count(),
                ),
        );
    }
}
