<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Union;
use Flow\ETL\Planning\Optimizer\Conjuncts;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Values\Schema;
use Flow\Types\Types;

/**
 * Copies a conjunct to each input of a union that has its columns with the union's types. It leaves the plan above
 * if all of them do.
 *
 * One that can fail stays, so that its error counts the rows of all inputs. Its copies serve only to skip files.
 */
final class PushFilterThroughUnion implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $union = $plan->source();

        if (!$union->node instanceof Union || !Conjuncts::standIn($plan)) {
            return $plan;
        }

        $inputs = $union->inputs;
        $nodes = Conjuncts::offer($plan, static function (ScalarFunction $conjunct, bool $_isGuarded) use (
            $union,
            &$inputs,
        ): bool {
            $isTaken = true;

            foreach ($union->inputs as $position => $input) {
                $bound = self::bound($conjunct, $input->schema(), $union->schema());
                $canFail = $bound === null || Expressions::canFail($bound);
                $isTaken = $isTaken && !$canFail;

                if ($bound !== null) {
                    $inputs[$position] = $inputs[$position]->then(new Filter($conjunct, isHint: $canFail));
                }
            }

            return $isTaken;
        });

        return (new LogicalPlan($union->node, array_values($inputs)))->then(...$nodes);
    }

    /** Null if the conjunct could mean something else in that input. */
    private static function bound(ScalarFunction $conjunct, Schema $input, Schema $union): ?ScalarFunction
    {
        foreach (Expressions::columns($conjunct) ?? [] as $name) {
            [$own, $united] = [$input->findDefinition($name), $union->get($name)];

            // A declared schema may refuse a null, which the filter must not drop first.
            if (
                $own === null
                || !Types::equal($own->type(), $united->type())
                || $own->isNullable() && !$united->isNullable()
            ) {
                return null;
            }
        }

        try {
            return Expressions::bind($conjunct, $input);
        } catch (Exception) {
            // The planner may refuse for one input's text, such as numbers of unequal width, what it allows for the union's.
            return null;
        }
    }
}
