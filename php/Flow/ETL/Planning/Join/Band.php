<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Join;

use Flow\ETL\Functions\Comparison\Checks;
use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Comparison\ComparisonOperator;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Number\Arithmetic;
use Flow\ETL\Functions\Number\ArithmeticOperator;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;

/**
 * Finds the two bounds in `abs(a - b) < limit`. They may let too many rows through, but never too few, so the conjunct
 * is still tested.
 *
 * @internal
 */
final class Band
{
    /** Beyond this, an integer that is compared as a float may have been rounded. */
    private const WIDEST = 2 ** 52;

    /** @return list<ScalarFunction> bound comparisons, none if the conjunct has another form */
    public static function bounds(ScalarFunction $conjunct, PairColumns $columns): array
    {
        if (!$conjunct instanceof Comparison || !$conjunct->operator->orders()) {
            return [];
        }

        [$distance, $limit] = $conjunct->operator->answers()[1]
            ? [$conjunct->right, $conjunct->left]
            : [$conjunct->left, $conjunct->right];
        $distance = $distance instanceof Cast && $distance->implicit ? $distance->operand : $distance;
        $difference = $distance instanceof RowFunction && $distance->name === 'abs' ? $distance->operands[0] : null;

        if (
            !$limit instanceof Literal
            || !$difference instanceof Arithmetic
            || $difference->operator !== ArithmeticOperator::minus
            || $difference->exact
        ) {
            return [];
        }

        [$centre, $other] = $columns->sideOf($difference->left) === 0
            ? $difference->children()
            : array_reverse($difference->children());
        $ends = self::ends($centre, $limit, $columns->schema);

        return (
            $ends === null
                ? []
                : [
                    Expressions::bind(
                        new Comparison(ComparisonOperator::lessThanEqual, $ends[0], $other),
                        $columns->schema,
                    ),
                    Expressions::bind(
                        new Comparison(ComparisonOperator::greaterThanEqual, $ends[1], $other),
                        $columns->schema,
                    ),
                ]
        );
    }

    /** @return ?array{ScalarFunction, ScalarFunction} null if computing them could overflow where the conjunct does not */
    private static function ends(ScalarFunction $centre, Literal $limit, Schema $schema): ?array
    {
        $kind = Expressions::kind($centre);
        $size = is_numeric($limit->physical) ? (float) $limit->physical : NAN;

        if (!($size < self::WIDEST)) {
            return null;
        }

        $reach = max(0.0, $size);

        if ($kind === ColumnKind::Float) {
            // A difference that rounds to the limit may be just past it.
            return self::around($centre, $centre, $reach * (1 + (2 * PHP_FLOAT_EPSILON)));
        }

        if ($kind === ColumnKind::Integer) {
            $whole = (int) ceil($reach);

            return self::around(
                Checks::extreme('greatest', [$centre, PHP_INT_MIN + $whole]),
                Checks::extreme('least', [$centre, PHP_INT_MAX - $whole]),
                $whole,
            );
        }

        if (Expressions::kind($limit) !== ColumnKind::Decimal) {
            return null;
        }

        $ends = self::around($centre, $centre, $limit);
        $sum = Expressions::bind($ends[1], $schema);

        return $sum instanceof Arithmetic && !$sum->canFail() ? $ends : null;
    }

    /** @return array{ScalarFunction, ScalarFunction} */
    private static function around(ScalarFunction $low, ScalarFunction $high, int|float|Literal $reach): array
    {
        return [
            new Arithmetic(ArithmeticOperator::minus, $low, Expressions::of($reach)),
            new Arithmetic(ArithmeticOperator::plus, $high, Expressions::of($reach)),
        ];
    }
}
