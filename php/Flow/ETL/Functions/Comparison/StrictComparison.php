<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Comparison;

use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Logic\Not;
use Flow\ETL\Functions\Number\DecimalLiterals;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Types;

/**
 * Binds same() and notSame(), which convert no operand to the type of the other.
 *
 * @internal
 */
final class StrictComparison
{
    public static function settle(Comparison $comparison): ScalarFunction
    {
        $left = DecimalLiterals::beside($comparison->left, $comparison->right);
        $right = DecimalLiterals::beside($comparison->right, $left);
        $kind = Expressions::kind($left);
        $alike =
            $kind === ColumnKind::Decimal || $kind === ColumnKind::DateTime
                ? $kind === Expressions::kind($right)
                : Types::equal(Expressions::type($left), Expressions::type($right));

        if ($alike) {
            return new Comparison($comparison->operator, $left, $right);
        }

        if ($kind === Expressions::kind($right) && !Ordering::exists(Expressions::type($right))) {
            [$left, $right] = Coercion::forComparison($left, $right, ordering: false);

            return new Comparison($comparison->operator, $left, $right);
        }

        // Values of different types are the same only when both are null.
        $bothNull = new All(new Predicate(PredicateKind::isNull, $left), new Predicate(PredicateKind::isNull, $right));

        return $comparison->operator === ComparisonOperator::same ? $bothNull : new Not($bothNull);
    }
}
