<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Closure;
use Flow\ETL\API\Arguments;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Looking\Difference;
use Flow\ETL\API\Looking\Sample;
use Flow\ETL\API\Looking\Summary;
use Flow\ETL\API\Looking\ValueCounts;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Recipe;
use Flow\ETL\Planning\Logical\Node\ZipLists;
use Flow\ETL\Planning\Logical\Source;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Values\Rows;

/**
 * The verbs of DataFrame for getting to know data.
 *
 * @internal
 */
trait Looking
{
    /**
     * The first rows.
     *
     * @param int $rows
     */
    public function head(mixed $rows = 5): DataFrame
    {
        return $this->limit(Arguments::rowCount('head', $rows));
    }

    /**
     * So many rows at random or, for a float, about that fraction of them, in their order. A seed always picks the same.
     *
     * @param int|float $size
     * @param ?int $seed
     */
    public function sample(mixed $size, mixed $seed = null): DataFrame
    {
        return Sample::of(
            $this,
            is_float($size) ? $size : Arguments::integer('sample', $size),
            Arguments::integer('sample', $seed ?? random_int(0, PHP_INT_MAX)),
        );
    }

    /** A row for each column: its type, counts, mean, deviation, extremes and quartiles. */
    public function describe(): DataFrame
    {
        Arguments::atMost('describe', 0, func_num_args());

        return $this->recipe('describe', fn(array $plans): DataFrame => Summary::of(
            $this->planned($plans[0]),
            $plans[0]->schema(),
        )->then(new ZipLists()));
    }

    /**
     * Each value of these columns or expressions with its `count`, the most frequent first.
     *
     * @param string|ScalarFunction|array<array-key, string|ScalarFunction> ...$columns
     */
    public function valueCounts(mixed ...$columns): DataFrame
    {
        return ValueCounts::of($this, Arguments::expressions('valueCounts', Arguments::flat($columns)));
    }

    /**
     * The rows that the other frame has `added`, `removed` or `changed`, matched by these keys, with both values of each column.
     *
     * @param DataFrame $other
     * @param string|Reference|array<array-key, string|Reference> $on
     */
    public function diff(mixed $other, mixed $on): DataFrame
    {
        Arguments::expect('diff', $other, DataFrame::class);
        $keys = Arguments::someNames('diff', [$on]);

        return $this->recipe(
            'diff',
            fn(array $plans): DataFrame => Difference::of(
                $this->planned($plans[0]),
                $this->planned($plans[1]),
                $plans[0]->schema(),
                $plans[1]->schema(),
                $keys,
            ),
            $other,
        );
    }

    /**
     * Runs the frame, and gives all its rows as arrays.
     *
     * @return list<array<array-key, mixed>>
     */
    public function toArray(): array
    {
        return $this->fetch()->toArray();
    }

    /** @param Closure(non-empty-list<LogicalPlan>): DataFrame $make */
    private function recipe(string $verb, Closure $make, DataFrame ...$others): DataFrame
    {
        return $this->joinedBy(
            new Recipe(
                $verb,
                /** @param non-empty-list<LogicalPlan> $plans */
                static fn(array $plans): LogicalPlan => $make($plans)->logical(Trigger::rows),
            ),
            ...$others,
        );
    }

    /** @param ?int $limit */
    abstract public function limit(mixed $limit): DataFrame;

    /** @param ?int $limit */
    abstract public function fetch(mixed $limit = null): Rows;

    abstract private function joinedBy(Source $node, DataFrame ...$others): DataFrame;

    abstract private function planned(LogicalPlan $plan): DataFrame;
}
