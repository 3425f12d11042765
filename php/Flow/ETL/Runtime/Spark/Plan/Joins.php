<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Operators\Join\Bound;
use Flow\ETL\Operators\Join\JoinKeys;
use Flow\ETL\Operators\Join\JoinLayout;
use Flow\ETL\Operators\Join\Lookup;
use Flow\ETL\Runtime\Spark\Sql\OrderKey;
use Flow\ETL\Runtime\Spark\Sql\ScalarSql;
use Flow\ETL\Runtime\Spark\Sql\Scope;

/**
 * A join gives its pairs in the order of the left rows, then of the right ones, and last the right rows with no match.
 *
 * @internal
 */
final class Joins
{
    private function __construct(
        private readonly JoinLayout $layout,
        private readonly Relation $left,
        private readonly Relation $right,
    ) {}

    /** @return array{Demand, Demand} for the left side and the right */
    public static function demands(JoinLayout $layout, Demand $demand): array
    {
        $left = $demand->through(static fn(int $column): ?int => $layout->columns[$column][0])->ties;
        $right = $demand->through(static fn(int $column): ?int => $layout->columns[$column][1])->ties;
        $latest = $layout->condition?->latest;

        // The matches of one left row have equal keys.
        $ties = match (true) {
            $latest !== null => [...$layout->keys->right, $layout->right->indexOf($latest->column)],
            $layout->type->keepsUnmatchedRight() => $right,
            default => [...$layout->keys->right, ...$right],
        };
        $seesRight = $latest !== null || $demand->seesOrder && $layout->type->hasRightColumns();

        return [$demand->gathered($demand->seesOrder, $left), new Demand($seesRight, false, true, $ties)];
    }

    public static function of(JoinLayout $layout, Relation $left, Relation $right, Demand $demand): Relation
    {
        $join = new self($layout, $left->closed(), $right->closed());
        $joined = $layout->condition?->latest === null ? $join->pairs($demand->seesOrder) : $join->asOf();
        $joined->bytes = $left->bytes + ($layout->type->hasRightColumns() ? $right->bytes : 0);

        return $joined;
    }

    private function pairs(bool $isOrdered): Relation
    {
        [$type, $left, $right, $marker] = [$this->layout->type, $this->left, $this->right, null];

        if ($isOrdered && $type->keepsUnmatchedRight()) {
            [$left, $marker] = $left->compute('TRUE');
            $left = $left->closed([$marker]);
        }

        $kind = strtoupper(strtr($type->value, '_', ' '));
        $from = "{$left->table()} {$kind} JOIN {$right->table()} ON {$this->condition()}";
        $joined = (new Relation($left->script, $from))->orderedBy(
            [...($marker === null ? [] : [new OrderKey($marker, nullsLast: true)]), ...$left->order, ...$right->order],
            $left->isNumbered && $right->order === [] && $marker === null,
        );

        foreach ($this->layout->columns as $position => [$onLeft, $onRight]) {
            $names = array_values(array_filter([
                $onLeft === null ? null : $left->columns[$onLeft],
                $onRight === null ? null : $right->columns[$onRight],
            ]));
            $joined = count($names) === 1
                ? $joined->select([...$joined->columns, ...$names])
                : $joined->put($position, 'coalesce(' . implode(', ', $names) . ')');
        }

        return $joined;
    }

    private function condition(): string
    {
        $condition = $this->layout->condition;
        $found = $this->equalities($this->layout->keys);

        if ($condition === null) {
            return self::all($found);
        }

        $lookups = array_map(fn(Lookup $lookup): string => self::all([
            ...array_diff($this->equalities($lookup->keys), $found),
            ...array_map($this->bound(...), $lookup->bounds),
        ]), $condition->lookups);
        $found[] = '(' . implode(' OR ', $lookups) . ')';
        $test = $condition->test;

        if ($test === null) {
            return self::all($found);
        }

        $columns = array_map(fn(array $sides): string => $sides[0] === null
            ? $this->right->columns[(int) $sides[1]]
            : $this->left->columns[$sides[0]], $test->columns);
        $sql = ScalarSql::of($test->function, new Scope($test->schema, $columns, $this->left->script->arguments));

        // Spark would take a part that reads one side to that side, where it could fail on a row that pairs with none.
        return self::all([
            ...$found,
            Expressions::canFail($test->function) ? 'CASE WHEN ' . self::all($found) . " THEN {$sql} END" : $sql,
        ]);
    }

    /** @return list<string> */
    private function equalities(JoinKeys $keys): array
    {
        $right = Keys::of($this->right, $this->layout->right, $keys->right);
        $equalities = [];

        foreach (Keys::of($this->left, $this->layout->left, $keys->left) as $place => $left) {
            $equalities[] = $left . (in_array($place, $keys->nullSafe, true) ? ' <=> ' : ' = ') . $right[$place];
        }

        return $equalities;
    }

    private function bound(Bound $bound): string
    {
        [$left] = Keys::of($this->left, $this->layout->left, [$bound->left]);

        return "{$left} {$bound->operator->value} {$this->right->columns[$bound->right]}";
    }

    /** Sorts both sides together, and gives each left row the last right one before it. Pairs would be quadratic. */
    private function asOf(): Relation
    {
        [$layout, $left, $right, $script] = [$this->layout, $this->left, $this->right, $this->left->script];
        $time = $layout->condition?->lookups[0]->bounds[0] ?? null;
        assert($time !== null, 'An as-of join has one bound.');

        $ofLeft = Keys::of($left, $layout->left, [$time->left, ...$layout->keys->left]);
        $ofRight = Keys::of($right, $layout->right, [$time->right, ...$layout->keys->right]);
        $shared = $script->columns(count($ofLeft));
        [$isLeft, $row] = [$script->column(), $script->column()];
        $own = array_values(array_unique([...$left->columns, ...array_column($left->order, 'sql')]));
        $ties = array_values(array_unique(array_column($right->order, 'sql')));
        $nulls = static fn(array $names): array => array_fill(0, count($names), 'NULL');

        $required = array_diff_key(
            $ofRight,
            array_flip(array_map(static fn(int $key): int => $key + 1, $layout->keys->nullSafe)),
        );
        $matchable = $right->where(self::all(array_map(
            static fn(string $key): string => "{$key} IS NOT NULL",
            $required,
        )));
        $both = new Relation(
            $script,
            $script->table(
                $left->sql([...$ofLeft, 'TRUE', 'NULL', ...$own, ...$nulls($ties)]) . ' UNION ALL '
                    . $matchable->sql([
                        ...$ofRight,
                        'FALSE',
                        'struct(' . implode(', ', array_unique($right->columns)) . ')',
                        ...$nulls($own),
                        ...$ties,
                    ]),
                [...$shared, $isLeft, $row, ...$own, ...$ties],
            ),
            $left->columns,
        );

        $window =
            Relation::partitionBy(array_slice($shared, 1))
            . ' ORDER BY '
            . implode(', ', [$shared[0], $isLeft, ...$right->terms()]);
        [$matched, $match] = $both->orderedBy($left->order, $left->isNumbered)->compute(
            "last({$row}, TRUE) OVER ({$window} ROWS UNBOUNDED PRECEDING)",
        );
        $joined = $matched->closed([$isLeft, $match])->where($isLeft)->select([]);

        foreach ($layout->columns as $position => [$onLeft, $onRight]) {
            $joined = $onLeft === null
                ? $joined->put($position, "{$match}.{$right->columns[(int) $onRight]}")
                : $joined->select([...$joined->columns, $left->columns[$onLeft]]);
        }

        return $joined;
    }

    /** @param array<int, string> $conditions */
    private static function all(array $conditions): string
    {
        return $conditions === [] ? 'TRUE' : implode(' AND ', $conditions);
    }
}
