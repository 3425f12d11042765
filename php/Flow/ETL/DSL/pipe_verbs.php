<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Closure;
use Flow\ETL\API\Arguments;
use Flow\ETL\API\Branch;
use Flow\ETL\API\Config\Algorithm\BucketingAlgorithmBuilder;
use Flow\ETL\API\Config\Algorithm\JoinAlgorithmBuilder;
use Flow\ETL\API\Config\Algorithm\SortAlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\GroupedDataFrame;
use Flow\ETL\API\Transactional;
use Flow\ETL\API\Transformation;
use Flow\ETL\API\Transformation\Aggregate;
use Flow\ETL\API\Transformation\AggregateBy;
use Flow\ETL\API\Transformation\BatchBy;
use Flow\ETL\API\Transformation\BatchSize;
use Flow\ETL\API\Transformation\Cache;
use Flow\ETL\API\Transformation\CollectRefs;
use Flow\ETL\API\Transformation\CollectRows;
use Flow\ETL\API\Transformation\Constrain;
use Flow\ETL\API\Transformation\CrossJoin;
use Flow\ETL\API\Transformation\Discard;
use Flow\ETL\API\Transformation\Drop;
use Flow\ETL\API\Transformation\DropDuplicates;
use Flow\ETL\API\Transformation\DuplicateRow;
use Flow\ETL\API\Transformation\Filter;
use Flow\ETL\API\Transformation\Filters;
use Flow\ETL\API\Transformation\Join;
use Flow\ETL\API\Transformation\JoinEach;
use Flow\ETL\API\Transformation\Limit;
use Flow\ETL\API\Transformation\MatchSchema;
use Flow\ETL\API\Transformation\Offset;
use Flow\ETL\API\Transformation\OnError;
use Flow\ETL\API\Transformation\Rename;
use Flow\ETL\API\Transformation\RenameEach;
use Flow\ETL\API\Transformation\Repartition;
use Flow\ETL\API\Transformation\Select;
use Flow\ETL\API\Transformation\SortBy;
use Flow\ETL\API\Transformation\Until;
use Flow\ETL\API\Transformation\Verb;
use Flow\ETL\API\Transformation\With;
use Flow\ETL\API\Transformation\WithColumn;
use Flow\ETL\API\Transformation\WithColumns;
use Flow\ETL\API\Transformation\Write;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Join\Condition;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\SortExpression;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\IO\Extractor\ExtractorFactory;
use Flow\ETL\IO\Loader;
use Flow\ETL\Operators\Constraint;
use Flow\ETL\Operators\GroupBy;
use Flow\ETL\Operators\Transformer;
use Flow\ETL\Operators\Transformer\Rename\RenameColumnStrategy;
use Flow\ETL\Runtime\ErrorHandler;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\SchemaValidator;
use Flow\ETL\Values\Sort\SortColumn;

// The verbs of DataFrame as functions, for `with()`, `to_transformation()` and PHP 8.5's pipe operator.

/**
 * `DataFrame::select()` as a `Transformation`.
 *
 * @param string|ScalarFunction|References|array<array-key, string|ScalarFunction> ...$columns
 */
function select(mixed ...$columns): Select
{
    return new Select(...$columns);
}

/** `DataFrame::drop()` as a `Transformation`. */
function drop(string|Reference ...$columns): Drop
{
    return new Drop(...$columns);
}

/** `DataFrame::rename()` as a `Transformation`. */
function rename(string $from, string $to): Rename
{
    return new Rename($from, $to);
}

/** `DataFrame::renameEach()` as a `Transformation`. */
function rename_each(RenameColumnStrategy ...$strategies): RenameEach
{
    return new RenameEach(...$strategies);
}

/**
 * `DataFrame::withColumns()` as a `Transformation`.
 *
 * @param array<array-key, ScalarFunction|WindowFunction|Closure|WithColumn> $references
 */
function with_columns(array $references): WithColumns
{
    return new WithColumns($references);
}

/**
 * `DataFrame::map()` as a `Transformation`.
 *
 * @param callable(array<array-key, mixed>): (array<array-key, mixed>|object) $callback
 */
function map(callable $callback, ?Schema $schema = null): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->map($callback, $schema));
}

/** `DataFrame::filter()` as a `Transformation`. */
function filter(ScalarFunction|Closure $function): Filter
{
    return new Filter($function);
}

/**
 * `DataFrame::filters()` as a `Transformation`.
 *
 * @param array<array-key, ScalarFunction|Closure> $functions
 */
function filters(array $functions): Filters
{
    return new Filters($functions);
}

/** `DataFrame::until()` as a `Transformation`. */
function until(ScalarFunction $function): Until
{
    return new Until($function);
}

/** `DataFrame::limit()` as a `Transformation`. */
function limit(?int $limit): Limit
{
    return new Limit($limit);
}

/** `DataFrame::offset()` as a `Transformation`. */
function offset(?int $offset): Offset
{
    return new Offset($offset);
}

/**
 * `DataFrame::sortBy()` as a `Transformation`.
 *
 * @param string|ScalarFunction|SortColumn|SortExpression|References|array<array-key, string|ScalarFunction|SortColumn|SortExpression> $columns
 * @param string|ScalarFunction|SortColumn|SortExpression|SortAlgorithmBuilder|null $algorithm or the second key
 * @param string|ScalarFunction|SortColumn|SortExpression|SortAlgorithmBuilder ...$more
 */
function sort_by(mixed $columns, mixed $algorithm = null, mixed ...$more): SortBy
{
    return new SortBy($columns, $algorithm, ...$more);
}

/** `DataFrame::aggregateBy()` as a `Transformation`. */
function aggregate_by(GroupBy $group_by, ?BucketingAlgorithmBuilder $algorithm = null): AggregateBy
{
    return new AggregateBy($group_by, $algorithm);
}

/**
 * `DataFrame::join()` as a `Transformation`.
 *
 * @param Expression|Condition|ScalarFunction|array<array-key, string|Reference|Condition|ScalarFunction>|string $on
 */
function join(
    DataFrame $data_frame,
    Expression|Condition|ScalarFunction|array|string $on,
    string|JoinType $type = JoinType::left,
    ?JoinAlgorithmBuilder $algorithm = null,
    string $suffix = '',
): Join {
    return new Join($data_frame, $on, $type, $algorithm, $suffix);
}

/**
 * `DataFrame::joinEach()` as a `Transformation`.
 *
 * @param Expression|Condition|ScalarFunction|array<array-key, string|Reference|Condition|ScalarFunction>|string $on
 */
function join_each(
    ExtractorFactory $factory,
    Expression|Condition|ScalarFunction|array|string $on,
    string|JoinType $type = JoinType::left,
): JoinEach {
    return new JoinEach($factory, $on, $type);
}

/** `DataFrame::crossJoin()` as a `Transformation`. */
function cross_join(DataFrame $data_frame, string $prefix = '', string $suffix = ''): CrossJoin
{
    return new CrossJoin($data_frame, $prefix, $suffix);
}

/**
 * `DataFrame::joinAsOf()` as a `Transformation`.
 *
 * @param array<array-key, string|Reference>|string $on
 * @param array<array-key, string|Reference>|string $by
 */
function join_as_of(
    DataFrame $right,
    array|string $on,
    array|string $by = [],
    string $prefix = '',
    string $suffix = '',
): Transformation {
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->joinAsOf($right, $on, $by, $prefix, $suffix));
}

/** `DataFrame::union()` as a `Transformation`. */
function union(DataFrame $other): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->union($other));
}

/** `DataFrame::unionByName()` as a `Transformation`. */
function union_by_name(DataFrame $other): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->unionByName($other));
}

/** `DataFrame::except()` as a `Transformation`. */
function except(DataFrame $other): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->except($other));
}

/** `DataFrame::intersect()` as a `Transformation`. */
function intersect(DataFrame $other): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->intersect($other));
}

/** `DataFrame::distinct()` as a `Transformation`. */
function distinct(): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->distinct());
}

/** `DataFrame::dropDuplicates()` as a `Transformation`. */
function drop_duplicates(string|Reference ...$columns): DropDuplicates
{
    return new DropDuplicates(...$columns);
}

/**
 * `DataFrame::unpivot()` as a `Transformation`.
 *
 * @param array<array-key, string|Reference> $columns
 */
function unpivot(array $columns, string $name = 'name', string $value = 'value'): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->unpivot($columns, $name, $value));
}

/** `DataFrame::duplicateRow()` as a `Transformation`. */
function duplicate_row(mixed $condition, WithColumn ...$columns): DuplicateRow
{
    return new DuplicateRow($condition, ...$columns);
}

/** `DataFrame::batchSize()` as a `Transformation`. */
function batch_size(int $size): BatchSize
{
    return new BatchSize($size);
}

/** `DataFrame::collect()` as a `Transformation`. */
function collect_rows(): CollectRows
{
    return new CollectRows();
}

/** `DataFrame::batchBy()` as a `Transformation`. */
function batch_by(string|Reference $column, ?int $min_size = null): BatchBy
{
    return new BatchBy($column, $min_size);
}

/** `DataFrame::repartition()` as a `Transformation`. */
function repartition(string|Reference $column, string|Reference ...$columns): Repartition
{
    return new Repartition($column, ...$columns);
}

/** `DataFrame::cache()` as a `Transformation`. */
function cache(?string $id = null, ?int $cache_batch_size = null, ?RowsStorage $cache = null): Cache
{
    return new Cache($id, $cache_batch_size, $cache);
}

/** `DataFrame::match()` as a `Transformation`. */
function match_schema(Schema $schema, ?SchemaValidator $validator = null): MatchSchema
{
    return new MatchSchema($schema, $validator);
}

/** `DataFrame::constrain()` as a `Transformation`. */
function constrain(Constraint $constraint, Constraint ...$constraints): Constrain
{
    return new Constrain($constraint, ...$constraints);
}

/** `DataFrame::collectRefs()` as a `Transformation`. */
function collect_refs(References $references): CollectRefs
{
    return new CollectRefs($references);
}

/** `DataFrame::void()` as a `Transformation`. */
function void(): Discard
{
    return new Discard();
}

/**
 * `DataFrame::check()` as a `Transformation`.
 *
 * @param array<array-key, ScalarFunction|Closure> $rules
 */
function check(array $rules, ?Loader $rejects = null): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->check($rules, $rejects));
}

/** `DataFrame::head()` as a `Transformation`. */
function head(int $rows = 5): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->head($rows));
}

/** `DataFrame::sample()` as a `Transformation`. */
function sample(int|float $size, ?int $seed = null): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->sample($size, $seed));
}

/** `DataFrame::describe()` as a `Transformation`. */
function describe(): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->describe());
}

/**
 * `DataFrame::valueCounts()` as a `Transformation`.
 *
 * @param string|ScalarFunction|array<array-key, string|ScalarFunction> ...$columns
 */
function value_counts(string|ScalarFunction|array ...$columns): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->valueCounts(...$columns));
}

/**
 * `DataFrame::diff()` as a `Transformation`.
 *
 * @param string|Reference|array<array-key, string|Reference> $on
 */
function diff(DataFrame $other, string|Reference|array $on): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->diff($other, $on));
}

/** `DataFrame::onError()` as a `Transformation`. */
function on_error(ErrorHandler $handler): OnError
{
    return new OnError($handler);
}

/** `DataFrame::with()` as a `Transformation`. */
function with(Transformer|Transformation|Closure $transformer): With
{
    return new With($transformer);
}

/** `DataFrame::write()` as a `Transformation`. */
function write(Loader|Branch|Transactional $write): Write
{
    return new Write($write);
}

/**
 * `DataFrame::groupBy()` for the pipe operator, to be followed by `pivot()` or `aggregate()`.
 *
 * @param string|ScalarFunction|References|array<array-key, string|ScalarFunction> $columns
 * @param string|ScalarFunction|BucketingAlgorithmBuilder|null $algorithm or the second key
 * @param string|ScalarFunction|BucketingAlgorithmBuilder ...$more
 * @return Closure(DataFrame): GroupedDataFrame
 */
function group_by(mixed $columns, mixed $algorithm = null, mixed ...$more): Closure
{
    return static fn(DataFrame $frame): GroupedDataFrame => $frame->groupBy($columns, $algorithm, ...$more);
}

/**
 * `GroupedDataFrame::pivot()` for the pipe operator.
 *
 * @return Closure(GroupedDataFrame): GroupedDataFrame
 */
function pivot(Reference $ref, PivotValues $values): Closure
{
    return static fn(GroupedDataFrame $groups): GroupedDataFrame => $groups->pivot($ref, $values);
}

/**
 * `aggregate()` of a frame or of a `group_by()`.
 *
 * @param ScalarFunction|AggregatingFunction|array<array-key, ScalarFunction|AggregatingFunction> $aggregations
 * @param ScalarFunction|AggregatingFunction|BucketingAlgorithmBuilder|null $algorithm or the second aggregation
 * @param ScalarFunction|AggregatingFunction|BucketingAlgorithmBuilder ...$more
 */
function aggregate(mixed $aggregations, mixed $algorithm = null, mixed ...$more): Aggregate
{
    [$all, $algorithm] = Arguments::withAlgorithm(
        'aggregate',
        BucketingAlgorithmBuilder::class,
        $aggregations,
        $algorithm,
        $more,
    );

    return new Aggregate(Arguments::aggregations($all), $algorithm);
}
