<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;

/**
 * A bound expression as Spark SQL, with our values and the type that `SqlTypes` gives for ours.
 *
 * @internal
 */
final class ScalarSql
{
    /** @throws Unsendable */
    public static function of(ScalarFunction $function, Scope $scope): string
    {
        $operands = static fn(): array => array_map(static fn(ScalarFunction $child): string => self::of($child, $scope), $function->children());

        return match (true) {
            $function instanceof ColumnReference => $scope->column($function->column),
            $function instanceof Literal => LiteralSql::of($function->returns(), $function->physical, $scope->arguments),
            $function instanceof Comparison && !$function->operator->isStrict() => '(' . implode(" {$function->operator->value} ", $operands()) . ')',
            $function instanceof All => '(' . implode(' AND ', $operands()) . ')',
            $function instanceof Any => '(' . implode(' OR ', $operands()) . ')',
            default => throw new Unsendable(Expressions::shortName($function) . ' has no SQL'),
        };
    }

    /** For WHERE. */
    public static function filter(ScalarFunction $condition, Scope $scope): string
    {
        return self::of($condition, $scope);
    }

    /** For an item of SELECT. */
    public static function column(ScalarFunctionTransformer $step, Scope $scope): string
    {
        return self::of($step->function, $scope);
    }
}
