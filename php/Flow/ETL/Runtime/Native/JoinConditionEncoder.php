<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Functions\Comparison\ComparisonOperator;
use Flow\ETL\IO\Native\Description\ExpressionEncoder;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\Operators\Join\Bound;
use Flow\ETL\Operators\Join\JoinCondition;
use Flow\ETL\Operators\Join\JoinLayout;
use Flow\ETL\Operators\Join\Lookup;
use Flow\Native\Shape;

/**
 * Describes to the engine what a join asks of its pairs.
 *
 * @internal
 */
final class JoinConditionEncoder
{
    /**
     * @return !Shape::JoinCondition
     *
     * @throws NoKernel
     */
    public static function encode(JoinCondition $condition, JoinLayout $layout): array
    {
        $test = $condition->test;

        return [
            'lookups' => array_map(static fn(Lookup $lookup): array => [
                'keys' => Settings::joinKeys($lookup->keys),
                'bounds' => array_map(self::bound(...), $lookup->bounds),
            ], $condition->lookups),
            'test' => $test === null
                ? null
                : ['function' => ExpressionEncoder::encode($test->function), 'columns' => $test->columns],
            'latest' => $condition->latest === null ? null : Settings::order($layout->right, [$condition->latest])[0],
        ];
    }

    /** @return !Shape::Bound */
    private static function bound(Bound $bound): array
    {
        return [
            'left' => $bound->left,
            'comparison' => match ($bound->operator) {
                ComparisonOperator::lessThan => 'less',
                ComparisonOperator::lessThanEqual => 'less_or_equal',
                ComparisonOperator::greaterThan => 'greater',
                default => 'greater_or_equal',
            },
            'right' => $bound->right,
        ];
    }
}
