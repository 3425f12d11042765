<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Join;

use Flow\ETL\Functions\ScalarFunction;

/**
 * What one lookup makes of some conjuncts: its keys, its bounds, and what is left to test.
 *
 * @internal
 */
final class Terms
{
    /** @var list<Term> */
    public readonly array $keys;

    /** @var list<Term> two at most */
    public readonly array $bounds;

    /** @var list<ScalarFunction> */
    public readonly array $rest;

    /** @param list<ScalarFunction> $conjuncts */
    public function __construct(array $conjuncts, PairColumns $columns)
    {
        [$keys, $bounds] = [[], []];

        foreach ($conjuncts as $place => $conjunct) {
            $before = array_slice($conjuncts, 0, $place);
            $term = Term::of($conjunct, $columns, $before);

            if ($term === null) {
                array_push($bounds, ...Term::impliedBy($conjunct, $columns, $before));
            } elseif ($term->operator->orders()) {
                $bounds[] = $term;
            } else {
                $keys[] = $term;
            }
        }

        $this->keys = $keys;
        $this->bounds = self::narrowest($bounds);
        $met = array_column(
            array_filter([...$keys, ...$this->bounds], static fn(Term $term): bool => !$term->isRough()),
            'conjunct',
        );
        $this->rest = array_values(array_filter(
            $conjuncts,
            static fn(ScalarFunction $conjunct): bool => !in_array($conjunct, $met, true),
        ));
    }

    public function count(): int
    {
        return count($this->keys) + count($this->bounds);
    }

    /**
     * Two bounds that close in from both ends leave the fewest rows, above all if they are on one value.
     *
     * @param list<Term> $bounds
     * @return list<Term>
     */
    private static function narrowest(array $bounds): array
    {
        $opposed = null;

        foreach ($bounds as $place => $first) {
            foreach (array_slice($bounds, $place + 1) as $second) {
                if ($first->isUpperBound() === $second->isUpperBound()) {
                    continue;
                }

                if ($first->sharesOperandWith($second)) {
                    return [$first, $second];
                }

                $opposed ??= [$first, $second];
            }
        }

        return $opposed ?? array_slice($bounds, 0, 2);
    }
}
