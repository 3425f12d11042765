<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Join;

use Flow\ETL\Functions\Choice\MatchCondition;
use Flow\ETL\Functions\Choice\When;
use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Comparison\ComparisonOperator;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\ScalarFunction;

/**
 * A conjunct of a join's condition, as a comparison of something left with something right.
 *
 * @internal
 */
final class Term
{
    public function __construct(
        public readonly ScalarFunction $conjunct,
        public readonly ScalarFunction $left,
        public readonly ComparisonOperator $operator,
        public readonly ScalarFunction $right,
        private readonly bool $isImplied = false,
    ) {}

    /**
     * @param list<ScalarFunction> $before
     * @return list<self> the bounds that follow from a conjunct which is no term itself
     */
    public static function impliedBy(ScalarFunction $conjunct, PairColumns $columns, array $before): array
    {
        $terms = [];

        foreach (Band::bounds($conjunct, $columns) as $bound) {
            $term = self::of($bound, $columns, $before);

            if ($term !== null && $term->operator->orders()) {
                $terms[] = new self($conjunct, $term->left, $term->operator, $term->right, isImplied: true);
            }
        }

        return $terms;
    }

    /** @param list<ScalarFunction> $before the conjuncts before it, which may keep rows from an operand that can fail */
    public static function of(ScalarFunction $conjunct, PairColumns $columns, array $before): ?self
    {
        $side = $columns->sideOf($conjunct);

        // As a key, a condition on one side is tested for each row and not for each pair.
        if ($side !== null) {
            $true = (new Literal(true))->settle();

            return Expressions::canFail($conjunct)
                ? null
                : new self(
                    $conjunct,
                    $side === 0 ? $conjunct : $true,
                    ComparisonOperator::equals,
                    $side === 1 ? $conjunct : $true,
                );
        }

        if (!$conjunct instanceof Comparison) {
            return null;
        }

        [$left, $operator, $right] = $columns->sideOf($conjunct->left) === 0
            ? [$conjunct->left, $conjunct->operator, $conjunct->right]
            : [$conjunct->right, self::mirrored($conjunct->operator), $conjunct->left];
        $isUnequal = $operator === ComparisonOperator::notEquals || $operator === ComparisonOperator::notSame;

        return $isUnequal || $columns->sideOf($left) !== 0 || $columns->sideOf($right) !== 1
            ? null
            : new self(
                $conjunct,
                self::guarded($left, $columns, $before),
                $operator,
                self::guarded($right, $columns, $before),
            );
    }

    /** Whether the right value has to be the lower one. */
    public function isUpperBound(): bool
    {
        return $this->operator->answers()[1];
    }

    /** Whether it may find too many rows. An integer is searched for among floats as the nearest float. */
    public function isRough(): bool
    {
        return (
            $this->isImplied
            || $this->operator->orders()
            && Expressions::kind($this->left) !== Expressions::kind($this->right)
        );
    }

    /** The operator that a search goes by. */
    public function searched(): ComparisonOperator
    {
        return match (true) {
            !$this->isRough() => $this->operator,
            $this->isUpperBound() => ComparisonOperator::greaterThanEqual,
            default => ComparisonOperator::lessThanEqual,
        };
    }

    public function sharesOperandWith(self $other): bool
    {
        return (
            Expressions::print($this->left) === Expressions::print($other->left)
            || Expressions::print($this->right) === Expressions::print($other->right)
        );
    }

    /** @param list<ScalarFunction> $before */
    private static function guarded(ScalarFunction $operand, PairColumns $columns, array $before): ScalarFunction
    {
        $guards = array_filter(
            $before,
            static fn(ScalarFunction $guard): bool => $columns->sideOf($guard) === $columns->sideOf($operand),
        );

        return (
            $guards === [] || !Expressions::canFail($operand)
                ? $operand
                : Expressions::bind(When::of([new MatchCondition(
                    new All(...$guards),
                    $operand,
                )], null), $columns->schema)
        );
    }

    private static function mirrored(ComparisonOperator $operator): ComparisonOperator
    {
        return ComparisonOperator::from(strtr($operator->value, '<>', '><'));
    }
}
