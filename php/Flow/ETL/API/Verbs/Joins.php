<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Flow\ETL\API\Arguments;
use Flow\ETL\API\Config\Algorithm\AlgorithmBuilder;
use Flow\ETL\API\Config\Algorithm\JoinAlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\Join\Condition;
use Flow\ETL\Functions\Join\Equality;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor\ExtractorFactory;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Distinct;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\JoinEach;
use Flow\ETL\Planning\Logical\Node\JoinOnPaths;
use Flow\ETL\Planning\Logical\Node\Recipe;
use Flow\ETL\Planning\Logical\Source;
use Flow\ETL\Planning\Sets\SetKind;
use Flow\ETL\Planning\Sets\SetOperation;
use Flow\ETL\Values\Join\JoinType;

/**
 * The verbs of DataFrame that bring in rows from elsewhere, and those of sets.
 *
 * @internal
 */
trait Joins
{
    /**
     * A row for each matching pair, in left order while the right side fits in memory. So the smaller frame should be
     * the right one. It runs as part of this frame, with this frame's backend.
     *
     * @param DataFrame $dataFrame
     * @param Expression|Condition|ScalarFunction|array<array-key, string|Reference|Condition|ScalarFunction>|string $on `join_on()`, or what that takes
     * @param string|JoinType $type
     * @param ?JoinAlgorithmBuilder $algorithm
     * @param string $suffix goes after the names of the right columns that the left side has too
     */
    public function join(
        mixed $dataFrame,
        mixed $on,
        mixed $type = JoinType::left,
        mixed $algorithm = null,
        mixed $suffix = '',
    ): DataFrame {
        Arguments::expect('join', $dataFrame, DataFrame::class);
        Arguments::expect('join', $on, Expression::class, Condition::class, ScalarFunction::class, 'array', 'string');
        Arguments::expect('join', $type, 'string', JoinType::class);
        Arguments::expect('join', $algorithm, JoinAlgorithmBuilder::class, 'null');
        $suffix = Arguments::text('join', $suffix);

        return $this->joining(
            new Join(Expression::of($on, $suffix), JoinType::of($type), $this->budget('join', $algorithm)),
            $dataFrame,
        );
    }

    /**
     * A left join to the latest right row at or before each left one, among those with equal keys; of several such, the last.
     *
     * @param DataFrame $right
     * @param array<array-key, string|Reference>|string $on one column of both sides, or `['left' => 'right']`
     * @param array<array-key, string|Reference>|string $by the keys, as names or as such pairs
     * @param string $prefix
     * @param string $suffix
     */
    public function joinAsOf(mixed $right, mixed $on, mixed $by = [], mixed $prefix = '', mixed $suffix = ''): DataFrame
    {
        Arguments::expect('joinAsOf', $right, DataFrame::class);
        Arguments::expect('joinAsOf', $on, 'array', 'string');
        Arguments::expect('joinAsOf', $by, 'array', 'string');
        $prefix = Arguments::text('joinAsOf', $prefix);
        $suffix = Arguments::text('joinAsOf', $suffix);

        return $this->joining(
            new Join(Expression::asOf($on, $by, $prefix, $suffix), JoinType::left, $this->budget('join')),
            $right,
        );
    }

    /**
     * Joins each batch with the rows that the factory gives for it. The columns are known only once the frame runs,
     * so `schema()` throws, and a trigger reads the first batch as soon as it is called.
     *
     * @param ExtractorFactory $factory
     * @param Expression|Condition|ScalarFunction|array<array-key, string|Reference|Condition|ScalarFunction>|string $on
     * @param string|JoinType $type
     */
    public function joinEach(mixed $factory, mixed $on, mixed $type = JoinType::left): DataFrame
    {
        Arguments::expect('joinEach', $factory, ExtractorFactory::class);
        Arguments::expect(
            'joinEach',
            $on,
            Expression::class,
            Condition::class,
            ScalarFunction::class,
            'array',
            'string',
        );
        Arguments::expect('joinEach', $type, 'string', JoinType::class);

        return $this->then(new JoinEach($factory, Expression::of($on), JoinType::of($type), $this->budget('join')));
    }

    /**
     * Pairs every row with every row of the other frame.
     *
     * @param DataFrame $dataFrame
     * @param string $prefix
     * @param string $suffix
     */
    public function crossJoin(mixed $dataFrame, mixed $prefix = '', mixed $suffix = ''): DataFrame
    {
        Arguments::expect('crossJoin', $dataFrame, DataFrame::class);
        $prefix = Arguments::text('crossJoin', $prefix);
        $suffix = Arguments::text('crossJoin', $suffix);

        return $this->join($dataFrame, new Expression(null, $prefix), JoinType::inner, suffix: $suffix);
    }

    /**
     * The rows of this frame and then those of the other, duplicates included. Columns match by position.
     *
     * @param DataFrame $other
     * @param DataFrame ...$more
     */
    public function union(mixed $other, mixed ...$more): DataFrame
    {
        return $this->asSets(SetKind::union, [$other, ...$more]);
    }

    /**
     * As `union()`, but columns match by name, and one that a frame lacks is null in its rows.
     *
     * @param DataFrame $other
     * @param DataFrame ...$more
     */
    public function unionByName(mixed $other, mixed ...$more): DataFrame
    {
        return $this->asSets(SetKind::unionByName, [$other, ...$more]);
    }

    /**
     * The rows that the other frame does not have, once each. Columns match by position, and null equals null.
     *
     * @param DataFrame $other
     * @param DataFrame ...$more
     */
    public function except(mixed $other, mixed ...$more): DataFrame
    {
        return $this->asSets(SetKind::except, [$other, ...$more]);
    }

    /**
     * The rows that the other frame has too, once each. Columns match by position, and null equals null.
     *
     * @param DataFrame $other
     * @param DataFrame ...$more
     */
    public function intersect(mixed $other, mixed ...$more): DataFrame
    {
        return $this->asSets(SetKind::intersect, [$other, ...$more]);
    }

    /** Keeps the first of the rows that are equal in all columns. Null equals null. */
    public function distinct(): DataFrame
    {
        Arguments::atMost('distinct', 0, func_num_args());

        return $this->joinedBy(
            new Recipe(
                'distinct',
                /** @param non-empty-list<LogicalPlan> $plans */
                fn(array $plans): LogicalPlan => $plans[0]->then(Distinct::ofRows(
                    $plans[0]->schema(),
                    $this->budget('groupBy'),
                )),
            ),
        );
    }

    private function joining(Join $join, DataFrame $right): DataFrame
    {
        $dotted = array_filter($join->on->columnPairs(), static fn(Equality $key): bool => str_contains(
            $key->left . $key->right,
            '.',
        ));

        return $this->joinedBy($dotted === [] ? $join : new JoinOnPaths($join), $right);
    }

    /** @param array<array-key, mixed> $others taken in turn */
    private function asSets(SetKind $kind, array $others): DataFrame
    {
        return array_reduce(
            $others,
            fn(DataFrame $frame, mixed $other): DataFrame => $frame->joinedBy(
                new SetOperation($kind, $this->budget('join'), $this->budget('groupBy')),
                Arguments::instance($kind->name, $other, DataFrame::class),
            ),
            $this,
        );
    }

    abstract private function joinedBy(Source $node, DataFrame ...$others): DataFrame;

    abstract private function then(Node $node): DataFrame;

    /** @param 'sort'|'join'|'groupBy'|'repartition' $verb */
    abstract private function budget(string $verb, ?AlgorithmBuilder $algorithm = null): Budget;
}
