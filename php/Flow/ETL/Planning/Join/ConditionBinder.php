<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Join;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Join\Equality;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Join\Bound;
use Flow\ETL\Operators\Join\JoinCondition;
use Flow\ETL\Operators\Join\JoinKeys;
use Flow\ETL\Operators\Join\Lookup;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\Types\Type;

/**
 * Plans a join on more than named keys. Its equalities become hash keys, two of its inequalities a search among
 * sorted rows, the alternatives of one OR a lookup each, and the rest a test of the pairs that those find.
 *
 * @internal
 */
final class ConditionBinder
{
    /** Those that every pair meets. */
    public readonly JoinKeys $keys;

    /** Null if the keys say it all. */
    public readonly ?JoinCondition $condition;

    /** @param JoinKeys $named those of `$on->keys()` */
    public function __construct(
        private readonly Side $left,
        private readonly Side $right,
        private readonly PairColumns $columns,
        Expression $on,
        JoinKeys $named,
    ) {
        $common = new Terms($columns->conjuncts, $columns);
        [$choice, $alternatives] = $this->alternatives($common);
        $this->keys = $this->keys($named, $common);

        if ($on->asOf !== null && $common->rest !== []) {
            throw new InvalidArgumentException(
                "joinAsOf() cannot go by \"{$on->asOf->left}\" and \"{$on->asOf->right}\", since one is an integer and the other a float. Convert one with cast().",
            );
        }

        $lookups = array_map(
            fn(Terms $terms): Lookup => new Lookup(
                $this->keys($named, $terms),
                array_map($this->bound(...), $terms->bounds),
            ),
            $alternatives,
        );
        $open = array_merge(...array_column($alternatives, 'rest'));
        $rest = array_values(array_filter($columns->conjuncts, static fn(ScalarFunction $conjunct): bool => $conjunct
            === $choice
                ? array_filter(
                    $open,
                    static fn(ScalarFunction $part): bool => !in_array($part, $columns->conjuncts, true),
                ) !== []
                : in_array($conjunct, $open, true)));
        $this->condition =
            $choice === null && $rest === [] && $common->bounds === []
                ? null
                : new JoinCondition(
                    $lookups,
                    $rest === [] ? null : $columns->test($rest),
                    $on->asOf === null ? null : new SortColumn($right->schema->names()[$lookups[0]->bounds[0]->right]),
                    [
                        ...array_map(static fn(Terms $terms): string => self::line($on, $terms), $alternatives),
                        ...($rest === [] ? [] : ['Tests each pair: ' . Expressions::print(new All(...$rest))]),
                    ],
                );
    }

    /** @return array{?Any, non-empty-list<Terms>} the first OR each of whose alternatives can be looked up, if any */
    private function alternatives(Terms $common): array
    {
        $conjuncts = $this->columns->conjuncts;

        foreach ($conjuncts as $place => $choice) {
            if (!$choice instanceof Any || !in_array($choice, $common->rest, true)) {
                continue;
            }

            $parts = array_map(static fn(ScalarFunction $part): array => (new All($part))->operands, $choice->operands);
            $counts = array_map(fn(array $own): int => (new Terms($own, $this->columns))->count(), $parts);
            [$before, $after] = [array_slice($conjuncts, 0, $place), array_slice($conjuncts, $place + 1)];

            if (!in_array(0, $counts, true)) {
                return [
                    $choice,
                    array_map(
                        fn(array $own): Terms => new Terms([...$before, ...$own, ...$after], $this->columns),
                        $parts,
                    ),
                ];
            }
        }

        return [null, [$common]];
    }

    private function keys(JoinKeys $keys, Terms $terms): JoinKeys
    {
        foreach ($terms->keys as $term) {
            [$left, $right, $type] = $this->operands($term);
            $keys = $keys->with(
                $this->left->key($left, $type),
                $this->right->key($right, $type),
                $term->operator->isStrict(),
            );
        }

        return $keys;
    }

    private function bound(Term $term): Bound
    {
        [$left, $right, $type] = $this->operands($term);

        return new Bound($this->left->typed($left, $type), $term->searched(), $this->right->typed($right, $type));
    }

    /** @return array{string, string, Type} the columns that hold them, and the type that they are compared as */
    private function operands(Term $term): array
    {
        $left = $this->left->holding($term->left);
        $right = $this->right->holding($term->right, $this->columns->rightColumns);

        return [$left, $right, Side::comparedAs($this->left->column($left), $this->right->column($right))];
    }

    private static function line(Expression $on, Terms $terms): string
    {
        $print = static fn(Term $term): string => Expressions::printOperand($term->conjunct);
        $keys = [
            ...array_map(static fn(Equality $key): string => "({$key->toString()})", $on->keys()),
            ...array_map($print, $terms->keys),
        ];
        $ways = [
            ...($keys === [] ? [] : ['by hash ' . implode(', ', $keys)]),
            ...(
                $terms->bounds === []
                    ? []
                    : ['in sorted rows ' . implode(', ', array_unique(array_map($print, $terms->bounds)))]
            ),
        ];

        return 'Finds: ' . ($ways === [] ? 'every pair' : implode(', then ', $ways));
    }
}
