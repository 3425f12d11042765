<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Offset;
use Flow\ETL\Planning\Logical\Node\Rename;
use Flow\ETL\Planning\Logical\Node\RenameEach;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Planning\Optimizer\Rule;

/** Lets a file source skip rows without converting them. The offset then leaves the plan. */
final class PushOffsetIntoSource implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $read = $plan->source()->node;

        if (
            !$read instanceof Read
            || !$read->extractor instanceof FileSource
            || $read->rowConditions() !== []
            || $read->limit !== null
        ) {
            return $plan;
        }

        $nodes = $plan->chain();

        foreach ($plan->chain() as $index => $node) {
            if ($node instanceof Offset) {
                $read = $read->with(offset: Limit::including($read->offset, $node->offset));
                unset($nodes[$index]);
            } elseif (!self::ignoresOtherRows($node)) {
                break;
            }
        }

        return $read === $plan->source()->node ? $plan : (new LogicalPlan($read))->then(...$nodes);
    }

    private static function ignoresOtherRows(Node $node): bool
    {
        return (
            $node instanceof Select
            || $node instanceof Drop
            || $node instanceof Rename
            || $node instanceof RenameEach
            || $node instanceof WithColumn
            && $node->function->deterministic()
        );
    }
}
