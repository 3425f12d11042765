<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Joins;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\Node\Count;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\Prune;
use Flow\ETL\Planning\Logical\Node\Rename;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\TopN;
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Planning\Optimizer\Origins;

/**
 * What the nodes further on make of the order of the rows at some point of a spine. It is worked out from the top down.
 *
 * @internal
 */
final class RowOrder
{
    /**
     * @param bool $isSeen whether it can change the result
     * @param bool $isRestorable whether the rows go on to a sort or a group that could restore it, with no one looking on the way
     * @param list<string> $sortedBy columns that order the rows anew
     */
    public function __construct(
        public readonly bool $isSeen = true,
        public readonly bool $isRestorable = false,
        public readonly array $sortedBy = [],
    ) {}

    /** The same for the rows that enter the part's top node, from its left if it is a join. */
    public function below(LogicalPlan $part): self
    {
        [$node, $input] = [$part->node, $part->inputs[0]->physical()->output()];

        return match (true) {
            $node instanceof Sort => new self($this->isSeen, true, array_column($node->columns, 'column')),
            $node instanceof TopN => new self(true, true, array_column($node->sort->columns, 'column')),
            $node instanceof Count => new self(false, true),
            // Once groups are sorted by all their keys, there are no ties.
            $node instanceof Aggregate && $node->ignoresOrder($input) => new self(
                $this->isSeen && array_diff($node->keyNames(), $this->sortedBy) !== [],
                true,
            ),
            $node instanceof Join && Effects::allowFewerRows($part) => new self($this->isSeen, $this->isRestorable),
            $node instanceof Node && self::takesRowsAlone($node) => new self(
                $this->isSeen,
                $this->isRestorable,
                array_values(array_filter(
                    array_map(static fn(string $name): ?string => Origins::behind(
                        $node,
                        $name,
                        $input,
                    ), $this->sortedBy),
                    is_string(...),
                )),
            ),
            default => new self(),
        };
    }

    private static function takesRowsAlone(Node $node): bool
    {
        $function = match (true) {
            $node instanceof Filter => $node->condition,
            $node instanceof WithColumn => $node->function,
            default => null,
        };

        return $function === null
            ? $node instanceof Select || $node instanceof Prune || $node instanceof Drop || $node instanceof Rename
            : Expressions::columns($function) !== null && $function->deterministic();
    }
}
