<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Joins;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Planning\Logical\Estimates;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Share;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Planning\Logical\SourceRows;
use Flow\ETL\Planning\Optimizer\ColumnUse;

/**
 * Finds the frames that a plan uses more than once. A verb makes its node anew, so one node means the same rows
 * wherever it stands. A frame is left alone if a filter or a limit might move into one of its copies.
 *
 * @internal
 */
final class SharedFrames
{
    /** Unless it is grouped, a frame is worth holding if its sources have this many rows for each of its own. */
    private const SOURCE_ROWS_PER_ROW = 4;

    /** @var array<int, list<?LogicalPlan>> by node, its copies; null for one that could be narrowed */
    private array $copies = [];

    /** @var array<int, list<string>> by shared frame */
    private array $used = [];

    public function __construct(
        private readonly int $fewestRows,
    ) {}

    public function rewrite(LogicalPlan $plan): LogicalPlan
    {
        $this->find($plan, [], false);
        $shares = [];

        foreach ($this->copies as $node => $copies) {
            if (count($copies) > 1 && !in_array(null, $copies, true) && $this->isWorthHolding($copies[0])) {
                $shares[$node] = new Share(count($shares) + 1);
            }
        }

        if ($shares === []) {
            return $plan;
        }

        $this->noteColumns(self::marked($plan, $shares));

        return self::marked($plan, array_map(
            fn(Share $share): Share => new Share($share->number, $this->used[$share->number] ?? []),
            $shares,
        ));
    }

    /** @param array<array-key, int> $tested as keys, the columns that filters further on read */
    private function find(LogicalPlan $plan, array $tested, bool $isLimited): void
    {
        for (; !($node = $plan->node) instanceof Read; $plan = $plan->inputs[0]) {
            $tested = $node instanceof Aggregate
                ? array_intersect_key($tested, array_flip($node->keyNames()))
                : $tested;
            $isLimited = $isLimited && !$node instanceof Aggregate;
            $isKnown = isset($this->copies[spl_object_id($node)]);
            $this->copies[spl_object_id($node)][] = $isLimited || self::hasAny($plan, $tested) ? null : $plan;

            if ($isKnown) {
                return;
            }

            if (!$node instanceof Node) {
                foreach ($plan->inputs as $input) {
                    $this->find($input, $tested, $isLimited);
                }

                return;
            }

            $tested += array_flip($node instanceof Filter ? Expressions::columns($node->condition) ?? [] : []);
            $isLimited = $isLimited || $node instanceof Limit;
        }
    }

    /** @param array<array-key, int> $columns as keys */
    private static function hasAny(LogicalPlan $plan, array $columns): bool
    {
        $schema = $plan->physical()->output();

        foreach ($columns as $name => $_) {
            if ($schema->has((string) $name)) {
                return true;
            }
        }

        return false;
    }

    private function isWorthHolding(?LogicalPlan $frame): bool
    {
        if ($frame === null || !Effects::allowAnyTime($frame)) {
            return false;
        }

        $isGrouped = array_filter($frame->chain(), static fn(Node $node): bool => $node instanceof Aggregate) !== [];
        $isSmall = ((new Estimates(isRough: true))->share($frame) * self::SOURCE_ROWS_PER_ROW) <= 1.0;

        return ($isGrouped || $isSmall) && SourceRows::reach($frame, $this->fewestRows);
    }

    /** @param array<int, Share> $shares by node */
    private static function marked(LogicalPlan $plan, array $shares): LogicalPlan
    {
        $result = $plan->source()->mapInputs(
            static fn(LogicalPlan $input): LogicalPlan => self::marked($input, $shares),
        );

        foreach ([$result->node, ...$plan->chain()] as $node) {
            $result = $node instanceof Node ? $result->then($node) : $result;
            $share = $shares[spl_object_id($node)] ?? null;
            $result = $share === null ? $result : $result->then($share);
        }

        return $result;
    }

    private function noteColumns(LogicalPlan $plan): void
    {
        $used = ColumnUse::ofSource($plan, function (LogicalPlan $part, array $wanted): void {
            if ($part->node instanceof Share) {
                $this->used[$part->node->number] = [...($this->used[$part->node->number] ?? []), ...$wanted];
            }
        });

        foreach (ColumnUse::inputs($plan->source(), $used) as $input) {
            $this->noteColumns($input);
        }
    }
}
