<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Optimizer\Conjuncts;
use Flow\ETL\Planning\Optimizer\Origins;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Values\Schema\ColumnKind;

/** Moves a conjunct on the keys of a `groupBy()` ahead of it. One that can fail stays, so that its error counts groups. */
final class PushFilterThroughGroup implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        // The nodes since the last group, from the top down.
        $above = [];
        $settled = [];

        for ($part = $plan; ($node = $part->node) instanceof Node; $part = $part->inputs[0]) {
            if (!$node instanceof Aggregate) {
                $above[] = $node;
                continue;
            }

            [$kept, $moved] = self::split(array_reverse($above), $node, $part->inputs[0]);
            array_push($settled, ...array_reverse($kept), ...[$node]);
            $above = $moved === [] ? [] : [Filter::of($moved)];
        }

        return $settled === [] ? $plan : $plan->withChain(array_reverse([...$settled, ...$above]));
    }

    /**
     * @param list<Node> $nodes those after the group
     * @return array{list<Node>, list<ScalarFunction>} what stays of them, and the conjuncts in the names of the input
     */
    private static function split(array $nodes, Aggregate $group, LogicalPlan $input): array
    {
        [$schema, $keys, $moved] = [$input->schema(), [], []];

        foreach ($group->keys as $key) {
            if (ColumnKind::of($schema->get($key->to())->type())->hasOneFormOfEachValue()) {
                $keys[$key->name()] = $key->to();
            }
        }

        $kept = Conjuncts::among($nodes, new Origins($keys), static function (
            ScalarFunction $conjunct,
            bool $_isGuarded,
        ) use ($schema, &$moved): bool {
            $isMoved = !Expressions::canFail(Expressions::bind($conjunct, $schema));
            array_push($moved, ...$isMoved ? [$conjunct] : []);

            return $isMoved;
        });

        return $moved === [] ? [$nodes, []] : [$kept, $moved];
    }
}
