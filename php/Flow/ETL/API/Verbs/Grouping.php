<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Closure;
use Flow\ETL\API\Arguments;
use Flow\ETL\API\Config\Algorithm\AlgorithmBuilder;
use Flow\ETL\API\Config\Algorithm\BucketingAlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\GroupedDataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\GroupBy;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\Lowering\Composer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Distinct;
use Flow\ETL\Planning\Logical\Node\LastOfEachKey;
use Flow\ETL\Planning\Logical\Node\Repartition;
use Flow\ETL\Planning\Logical\Node\Unpivot;

/**
 * The verbs of DataFrame that work on rows with equal keys.
 *
 * @internal
 */
trait Grouping
{
    /**
     * @param list<string|ScalarFunction> $columns
     * @param ?BucketingAlgorithmBuilder $algorithm
     * @param string ...$more
     */
    abstract public function groupBy(mixed $columns, mixed $algorithm = null, mixed ...$more): GroupedDataFrame;

    abstract private function composer(): Composer;

    abstract private function then(Node $node): DataFrame;

    /** @param 'sort'|'join'|'groupBy'|'repartition' $verb */
    abstract private function budget(string $verb, ?AlgorithmBuilder $algorithm = null): Budget;

    /**
     * Groups and aggregates as a `GroupBy` says.
     *
     * @param GroupBy $groupBy
     * @param ?BucketingAlgorithmBuilder $algorithm
     */
    public function aggregateBy(mixed $groupBy, mixed $algorithm = null): DataFrame
    {
        Arguments::expect('aggregateBy', $groupBy, GroupBy::class);
        Arguments::expect('aggregateBy', $algorithm, BucketingAlgorithmBuilder::class, 'null');

        $grouped = $this->groupBy($groupBy->columns, $algorithm);
        $pivot = $groupBy->pivotedBy();

        return ($pivot === null ? $grouped : $grouped->pivot(...$pivot))->aggregate(...$groupBy->aggregations());
    }

    /**
     * Keeps the first row of each key or, with `keep: 'last'`, the last. Null is a key like any other. It spills as `groupBy()` does.
     *
     * @param string|ScalarFunction|array<array-key, string|ScalarFunction> ...$columns
     */
    public function dropDuplicates(mixed ...$columns): DataFrame
    {
        // PHP allows no parameter after a variadic one, and passes a named argument in that.
        $keepsLast = match ($columns['keep'] ?? 'first') {
            'first' => false,
            'last' => true,
            default => throw new InvalidArgumentException("dropDuplicates() takes keep: 'first' or keep: 'last'."),
        };
        unset($columns['keep']);
        $keys = Arguments::expressions('dropDuplicates', Arguments::flat($columns));

        if ($keys === []) {
            throw new InvalidArgumentException(
                'dropDuplicates() needs at least one column. For whole rows, use distinct().',
            );
        }

        return $this->reading('dropDuplicates()', $keys, function (array $keys) use ($keepsLast): Node {
            $names = Arguments::someNames('dropDuplicates', $keys);

            return $keepsLast
                ? new LastOfEachKey($names, $this->budget('groupBy'))
                : new Distinct($names, $this->budget('groupBy'));
        });
    }

    /**
     * Gives a row for each of these columns, with its name and its value, in place of the columns. Nulls are kept.
     *
     * @param array<array-key, string|ScalarFunction> $columns
     * @param string $name
     * @param string $value
     */
    public function unpivot(mixed $columns, mixed $name = 'name', mixed $value = 'value'): DataFrame
    {
        Arguments::expect('unpivot', $columns, 'array');
        $name = Arguments::text('unpivot', $name);
        $value = Arguments::text('unpivot', $value);

        return $this->reading(
            'unpivot()',
            Arguments::expressions('unpivot', Arguments::flat([$columns])),
            /** @param list<Reference> $cells */
            static fn(array $cells): Node => new Unpivot($cells, $name, $value),
        );
    }

    /**
     * Gives one batch for each key. It writes no directories: for those, use `partitionBy()` on a loader.
     *
     * @param string|Reference $column
     * @param string|Reference ...$columns
     */
    public function repartition(mixed $column, mixed ...$columns): DataFrame
    {
        return $this->reading('repartition()', array_map(ColumnReference::of(...), Arguments::someNames('repartition', [
            $column,
            ...array_values($columns),
        ])), fn(array $keys): Node => new Repartition(Arguments::someNames('repartition', $keys), $this->budget('repartition')));
    }

    /**
     * @param list<ScalarFunction> $operands
     * @param Closure(list<Reference>): Node $node
     */
    private function reading(string $verb, array $operands, Closure $node): DataFrame
    {
        $columns = Arguments::references($operands);

        return $this->then($columns === null ? $this->composer()->reading($verb, $operands, $node) : $node($columns));
    }
}
