<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Comparison\ComparisonOperator;
use Flow\ETL\Functions\Comparison\Predicate;
use Flow\ETL\Functions\Comparison\PredicateKind;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\Logic\Not;
use Flow\ETL\Functions\ScalarFunction;

/**
 * The share of rows that a condition is taken to keep, since no source knows how its values are spread.
 *
 * @internal
 */
final class Selectivity
{
    private const USUAL = 0.2;

    private const EQUAL = 0.1;

    public static function of(ScalarFunction ...$conjuncts): float
    {
        return (float) array_product(array_map(self::ofOne(...), $conjuncts));
    }

    private static function ofOne(ScalarFunction $condition): float
    {
        return match (true) {
            $condition instanceof All => self::of(...$condition->operands),
            $condition instanceof Any => min(1.0, (float) array_sum(array_map(self::ofOne(...), $condition->operands))),
            $condition instanceof Not => max(self::USUAL, 1.0 - self::of(...$condition->children())),
            $condition instanceof Predicate && $condition->kind === PredicateKind::isNotNull => 1.0 - self::EQUAL,
            $condition instanceof Comparison => match ($condition->operator) {
                ComparisonOperator::equals, ComparisonOperator::same => self::EQUAL,
                ComparisonOperator::notEquals, ComparisonOperator::notSame => 1.0 - self::EQUAL,
                default => self::USUAL,
            },
            default => self::USUAL,
        };
    }
}
