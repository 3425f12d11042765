<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Closure;
use Flow\ETL\API\Branch;
use Flow\ETL\API\Config\Algorithm\BucketingAlgorithmBuilder;
use Flow\ETL\API\Config\Algorithm\JoinAlgorithmBuilder;
use Flow\ETL\API\Config\Algorithm\SortAlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\GroupedDataFrame;
use Flow\ETL\API\Transactional;
use Flow\ETL\API\Transformation;
use Flow\ETL\API\Transformation\Aggregation;
use Flow\ETL\API\Transformation\Verb;
use Flow\ETL\API\Transformation\WithColumn;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Functions\ScalarFunction;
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

/** `DataFrame::select()` as a `Transformation`. */
function select(string|Reference ...$columns): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->select(...$columns));
}

/** `DataFrame::drop()` as a `Transformation`. */
function drop(string|Reference ...$columns): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->drop(...$columns));
}

/** `DataFrame::rename()` as a `Transformation`. */
function rename(string $from, string $to): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->rename($from, $to));
}

/** `DataFrame::renameEach()` as a `Transformation`. */
function rename_each(RenameColumnStrategy ...$strategies): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->renameEach(...$strategies));
}

/**
 * `DataFrame::withColumns()` as a `Transformation`.
 *
 * @param array<array-key, ScalarFunction|WindowFunction|WithColumn> $references
 */
function with_columns(array $references): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->withColumns($references));
}

/** `DataFrame::filter()` as a `Transformation`. */
function filter(ScalarFunction $function): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->filter($function));
}

/**
 * `DataFrame::filters()` as a `Transformation`.
 *
 * @param array<array-key, ScalarFunction> $functions
 */
function filters(array $functions): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->filters($functions));
}

/** `DataFrame::until()` as a `Transformation`. */
function until(ScalarFunction $function): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->until($function));
}

/** `DataFrame::limit()` as a `Transformation`. */
function limit(?int $limit): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->limit($limit));
}

/** `DataFrame::offset()` as a `Transformation`. */
function offset(?int $offset): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->offset($offset));
}

/**
 * `DataFrame::sortBy()` as a `Transformation`.
 *
 * @param array<array-key, string|Reference|SortColumn>|string|Reference|References|SortColumn $columns
 */
function sort_by(
    array|string|Reference|References|SortColumn $columns,
    ?SortAlgorithmBuilder $algorithm = null,
): Transformation {
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->sortBy($columns, $algorithm));
}

/** `DataFrame::aggregateBy()` as a `Transformation`. */
function aggregate_by(GroupBy $groupBy, ?BucketingAlgorithmBuilder $algorithm = null): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->aggregateBy($groupBy, $algorithm));
}

/** `DataFrame::join()` as a `Transformation`. */
function join(
    DataFrame $dataFrame,
    Expression $on,
    string|JoinType $type = JoinType::left,
    ?JoinAlgorithmBuilder $algorithm = null,
): Transformation {
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->join($dataFrame, $on, $type, $algorithm));
}

/** `DataFrame::joinEach()` as a `Transformation`. */
function join_each(ExtractorFactory $factory, Expression $on, string|JoinType $type = JoinType::left): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->joinEach($factory, $on, $type));
}

/** `DataFrame::crossJoin()` as a `Transformation`. */
function cross_join(DataFrame $dataFrame, string $prefix = ''): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->crossJoin($dataFrame, $prefix));
}

/** `DataFrame::dropDuplicates()` as a `Transformation`. */
function drop_duplicates(string|Reference ...$columns): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->dropDuplicates(...$columns));
}

/** `DataFrame::duplicateRow()` as a `Transformation`. */
function duplicate_row(mixed $condition, WithColumn ...$columns): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->duplicateRow($condition, ...$columns));
}

/** `DataFrame::batchSize()` as a `Transformation`. */
function batch_size(int $size): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->batchSize($size));
}

/** `DataFrame::collect()` as a `Transformation`. */
function collect_rows(): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->collect());
}

/** `DataFrame::batchBy()` as a `Transformation`. */
function batch_by(string|Reference $column, ?int $minSize = null): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->batchBy($column, $minSize));
}

/** `DataFrame::repartition()` as a `Transformation`. */
function repartition(string|Reference $column, string|Reference ...$columns): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->repartition($column, ...$columns));
}

/** `DataFrame::cache()` as a `Transformation`. */
function cache(?string $id = null, ?int $cacheBatchSize = null, ?RowsStorage $cache = null): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->cache($id, $cacheBatchSize, $cache));
}

/** `DataFrame::match()` as a `Transformation`. */
function match_schema(Schema $schema, ?SchemaValidator $validator = null): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->match($schema, $validator));
}

/** `DataFrame::constrain()` as a `Transformation`. */
function constrain(Constraint $constraint, Constraint ...$constraints): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->constrain($constraint, ...$constraints));
}

/** `DataFrame::collectRefs()` as a `Transformation`. */
function collect_refs(References $references): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->collectRefs($references));
}

/** `DataFrame::void()` as a `Transformation`. */
function void(): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->void());
}

/** `DataFrame::onError()` as a `Transformation`. */
function on_error(ErrorHandler $handler): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->onError($handler));
}

/** `DataFrame::with()` as a `Transformation`. */
function with(Transformer|Transformation $transformer): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->with($transformer));
}

/** `DataFrame::write()` as a `Transformation`. */
function write(Loader|Branch|Transactional $write): Transformation
{
    return new Verb(static fn(DataFrame $frame): DataFrame => $frame->write($write));
}

/**
 * `DataFrame::groupBy()` for the pipe operator, to be followed by `pivot()` or `aggregate()`.
 *
 * @param array<array-key, string|Reference>|string|Reference|References $columns
 * @return Closure(DataFrame): GroupedDataFrame
 */
function group_by(array|string|Reference|References $columns, ?BucketingAlgorithmBuilder $algorithm = null): Closure
{
    return static fn(DataFrame $frame): GroupedDataFrame => $frame->groupBy($columns, $algorithm);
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
 * `aggregate()` of a frame or of a `group_by()`: takes an array and an algorithm, or the aggregations one by one.
 *
 * @param array<array-key, AggregatingFunction>|AggregatingFunction $aggregations
 */
function aggregate(
    array|AggregatingFunction $aggregations,
    AggregatingFunction|BucketingAlgorithmBuilder|null ...$more,
): Aggregation {
    $all = \is_array($aggregations) ? \array_values($aggregations) : [$aggregations];
    $algorithm = null;

    foreach ($more as $argument) {
        if ($argument instanceof AggregatingFunction) {
            $all[] = $argument;
        } else {
            $algorithm = $argument;
        }
    }

    return new Aggregation($all, $algorithm);
}
