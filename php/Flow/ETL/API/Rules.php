<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\RowClosure;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\IO\Extractor\RejectTarget;
use Flow\ETL\IO\Loader;
use Flow\ETL\Operators\Constraint\Rule;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\Lowering\Composer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Check;
use Flow\ETL\Planning\Logical\Node\WithColumn;

/**
 * Makes the nodes of `check()`: a hidden column for each rule, and the check of those.
 *
 * @internal
 */
final class Rules
{
    /**
     * @param array<array-key, mixed> $rules by reason
     * @param Budget $budget for windows, which must leave the rows in their order
     * @return list<Node>
     */
    public static function nodes(array $rules, ?Loader $rejects, bool $hasPlaces, Budget $budget): array
    {
        if ($rules !== [] && array_is_list($rules)) {
            throw new InvalidArgumentException(
                "check() needs a reason for each rule, as in check(['total is not positive' => ref('total')->greaterThan(0)]).",
            );
        }

        [$nodes, $described] = [[], []];

        foreach (array_keys($rules) as $position => $reason) {
            $rule = $rules[$reason] instanceof Closure
                ? RowClosure::condition($rules[$reason])
                : Arguments::instance('check', $rules[$reason], ScalarFunction::class);
            TypeErrors::requireNoExpand('check()', $rule);
            $described[] = new Rule((string) $reason, Expressions::columns($rule) ?? []);
            $nodes[] = Expressions::isPlain($rule)
                ? new WithColumn(Hidden::rule($position), $rule)
                : (new Composer(isSorted: true, budget: $budget))->withColumn(Hidden::rule($position), $rule);
        }

        return [...$nodes, new Check($described, $rejects === null ? null : new RejectTarget($rejects), $hasPlaces)];
    }
}
