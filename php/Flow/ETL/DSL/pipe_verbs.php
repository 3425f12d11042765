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

/**
 * `DataFrame::drop()` as a `Transformation`.
 *
 * @param string|Reference ...$columns
 */
function drop(mixed ...$columns): Drop
{
    return new Drop(...$columns);
}

/**
 * `DataFrame::rename()` as a `Transformation`.
 *
 * @param string $from
 * @param string $to
 */
function rename(mixed $from, mixed $to): Rename
{
    return new Rename($from, $to);
}

/**
 * `DataFrame::renameEach()` as a `Transformation`.
 *
 * @param RenameColumnStrategy ...$strategies
 */
function rename_each(mixed ...$strategies): RenameEach
{
    return new RenameEach(...$strategies);
}

/**
 * `DataFrame::withColumns()` as a `Transformation`.
 *
 * @param array<array-key, ScalarFunction|WindowFunction|Closure|WithColumn> $references
 */
function with_columns(mixed $references): WithColumns
{
    return new WithColumns($references);
}

/**
 * `DataFrame::map()` as a `Transformation`.
 *
 * @param callable(array<array-key, mixed>): (array<array-key, mixed>|object) $callback
 * @param ?Schema $schema
 */
function map(mixed $callback, mixed $schema = null): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->map($callback, $schema));
}

/**
 * `DataFrame::filter()` as a `Transformation`.
 *
 * @param ScalarFunction|Closure $function
 */
function filter(mixed $function): Filter
{
    Arguments::atMost('filter', 1, func_num_args());

    return new Filter($function);
}

/**
 * `DataFrame::filters()` as a `Transformation`.
 *
 * @param array<array-key, ScalarFunction|Closure> $functions
 */
function filters(mixed $functions): Filters
{
    return new Filters($functions);
}

/**
 * `DataFrame::until()` as a `Transformation`.
 *
 * @param ScalarFunction $function
 */
function until(mixed $function): Until
{
    return new Until($function);
}

/**
 * `DataFrame::limit()` as a `Transformation`.
 *
 * @param ?int $limit
 */
function limit(mixed $limit): Limit
{
    return new Limit($limit);
}

/**
 * `DataFrame::offset()` as a `Transformation`.
 *
 * @param ?int $offset
 */
function offset(mixed $offset): Offset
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

/**
 * `DataFrame::aggregateBy()` as a `Transformation`.
 *
 * @param GroupBy $group_by
 * @param ?BucketingAlgorithmBuilder $algorithm
 */
function aggregate_by(mixed $group_by, mixed $algorithm = null): AggregateBy
{
    return new AggregateBy($group_by, $algorithm);
}

/**
 * `DataFrame::join()` as a `Transformation`.
 *
 * @param DataFrame $data_frame
 * @param Expression|Condition|ScalarFunction|array<array-key, string|Reference|Condition|ScalarFunction>|string $on
 * @param string|JoinType $type
 * @param ?JoinAlgorithmBuilder $algorithm
 * @param string $suffix
 */
function join(
    mixed $data_frame,
    mixed $on,
    mixed $type = JoinType::left,
    mixed $algorithm = null,
    mixed $suffix = '',
): Join {
    return new Join($data_frame, $on, $type, $algorithm, $suffix);
}

/**
 * `DataFrame::joinEach()` as a `Transformation`.
 *
 * @param ExtractorFactory $factory
 * @param Expression|Condition|ScalarFunction|array<array-key, string|Reference|Condition|ScalarFunction>|string $on
 * @param string|JoinType $type
 */
function join_each(mixed $factory, mixed $on, mixed $type = JoinType::left): JoinEach
{
    return new JoinEach($factory, $on, $type);
}

/**
 * `DataFrame::crossJoin()` as a `Transformation`.
 *
 * @param DataFrame $data_frame
 * @param string $prefix
 * @param string $suffix
 */
function cross_join(mixed $data_frame, mixed $prefix = '', mixed $suffix = ''): CrossJoin
{
    return new CrossJoin($data_frame, $prefix, $suffix);
}

/**
 * `DataFrame::joinAsOf()` as a `Transformation`.
 *
 * @param DataFrame $right
 * @param array<array-key, string|Reference>|string $on
 * @param array<array-key, string|Reference>|string $by
 * @param string $prefix
 * @param string $suffix
 */
function join_as_of(mixed $right, mixed $on, mixed $by = [], mixed $prefix = '', mixed $suffix = ''): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->joinAsOf($right, $on, $by, $prefix, $suffix));
}

/**
 * `DataFrame::union()` as a `Transformation`.
 *
 * @param DataFrame $other
 * @param DataFrame ...$more
 */
function union(mixed $other, mixed ...$more): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->union($other, ...$more));
}

/**
 * `DataFrame::unionByName()` as a `Transformation`.
 *
 * @param DataFrame $other
 * @param DataFrame ...$more
 */
function union_by_name(mixed $other, mixed ...$more): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->unionByName($other, ...$more));
}

/**
 * `DataFrame::except()` as a `Transformation`.
 *
 * @param DataFrame $other
 * @param DataFrame ...$more
 */
function except(mixed $other, mixed ...$more): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->except($other, ...$more));
}

/**
 * `DataFrame::intersect()` as a `Transformation`.
 *
 * @param DataFrame $other
 * @param DataFrame ...$more
 */
function intersect(mixed $other, mixed ...$more): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->intersect($other, ...$more));
}

/** `DataFrame::distinct()` as a `Transformation`. */
function distinct(): Transformation
{
    Arguments::atMost('distinct', 0, func_num_args());

    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->distinct());
}

/**
 * `DataFrame::dropDuplicates()` as a `Transformation`.
 *
 * @param string|ScalarFunction|array<array-key, string|ScalarFunction> ...$columns
 */
function drop_duplicates(mixed ...$columns): DropDuplicates
{
    return new DropDuplicates(...$columns);
}

/**
 * `DataFrame::unpivot()` as a `Transformation`.
 *
 * @param array<array-key, string|ScalarFunction> $columns
 * @param string $name
 * @param string $value
 */
function unpivot(mixed $columns, mixed $name = 'name', mixed $value = 'value'): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->unpivot($columns, $name, $value));
}

/**
 * `DataFrame::duplicateRow()` as a `Transformation`.
 *
 * @param WithColumn ...$columns
 */
function duplicate_row(mixed $condition, mixed ...$columns): DuplicateRow
{
    return new DuplicateRow($condition, ...$columns);
}

/**
 * `DataFrame::batchSize()` as a `Transformation`.
 *
 * @param int $size
 */
function batch_size(mixed $size): BatchSize
{
    return new BatchSize($size);
}

/** `DataFrame::collect()` as a `Transformation`. */
function collect_rows(): CollectRows
{
    return new CollectRows();
}

/**
 * `DataFrame::batchBy()` as a `Transformation`.
 *
 * @param string|Reference $column
 * @param ?int $min_size
 */
function batch_by(mixed $column, mixed $min_size = null): BatchBy
{
    return new BatchBy($column, $min_size);
}

/**
 * `DataFrame::repartition()` as a `Transformation`.
 *
 * @param string|Reference $column
 * @param string|Reference ...$columns
 */
function repartition(mixed $column, mixed ...$columns): Repartition
{
    return new Repartition($column, ...$columns);
}

/**
 * `DataFrame::cache()` as a `Transformation`.
 *
 * @param ?string $id
 * @param ?int $cache_batch_size
 * @param ?RowsStorage $cache
 */
function cache(mixed $id = null, mixed $cache_batch_size = null, mixed $cache = null): Cache
{
    return new Cache($id, $cache_batch_size, $cache);
}

/**
 * `DataFrame::match()` as a `Transformation`.
 *
 * @param Schema $schema
 * @param ?SchemaValidator $validator
 */
function match_schema(mixed $schema, mixed $validator = null): MatchSchema
{
    return new MatchSchema($schema, $validator);
}

/**
 * `DataFrame::constrain()` as a `Transformation`.
 *
 * @param Constraint $constraint
 * @param Constraint ...$constraints
 */
function constrain(mixed $constraint, mixed ...$constraints): Constrain
{
    return new Constrain($constraint, ...$constraints);
}

/**
 * `DataFrame::collectRefs()` as a `Transformation`.
 *
 * @param References $references
 */
function collect_refs(mixed $references): CollectRefs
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
 * @param ?Loader $rejects
 */
function check(mixed $rules, mixed $rejects = null): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->check($rules, $rejects));
}

/**
 * `DataFrame::head()` as a `Transformation`.
 *
 * @param int $rows
 */
function head(mixed $rows = 5): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->head($rows));
}

/**
 * `DataFrame::sample()` as a `Transformation`.
 *
 * @param int|float $size
 * @param ?int $seed
 */
function sample(mixed $size, mixed $seed = null): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->sample($size, $seed));
}

/** `DataFrame::describe()` as a `Transformation`. */
function describe(): Transformation
{
    Arguments::atMost('describe', 0, func_num_args());

    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->describe());
}

/**
 * `DataFrame::valueCounts()` as a `Transformation`.
 *
 * @param string|ScalarFunction|array<array-key, string|ScalarFunction> ...$columns
 */
function value_counts(mixed ...$columns): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->valueCounts(...$columns));
}

/**
 * `DataFrame::diff()` as a `Transformation`.
 *
 * @param DataFrame $other
 * @param string|Reference|array<array-key, string|Reference> $on
 */
function diff(mixed $other, mixed $on): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->diff($other, $on));
}

/**
 * `DataFrame::onError()` as a `Transformation`.
 *
 * @param ErrorHandler $handler
 */
function on_error(mixed $handler): OnError
{
    return new OnError($handler);
}

/**
 * `DataFrame::with()` as a `Transformation`.
 *
 * @param Transformer|Transformation|Closure $transformer
 */
function with(mixed $transformer): With
{
    return new With($transformer);
}

/**
 * `DataFrame::write()` as a `Transformation`.
 *
 * @param Loader|Branch|Transactional $write
 */
function write(mixed $write): Write
{
    Arguments::atMost('write', 1, func_num_args());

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
 * @param Reference $ref
 * @param PivotValues $values
 * @return Closure(GroupedDataFrame): GroupedDataFrame
 */
function pivot(mixed $ref, mixed $values): Closure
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
