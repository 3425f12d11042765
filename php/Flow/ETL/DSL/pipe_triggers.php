<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Formatter;
use Flow\ETL\IO\Formatter\AsciiTableFormatter;
use Flow\ETL\IO\Formatter\Row\ASCIISchemaFormatter;
use Flow\ETL\IO\Formatter\Schema\SchemaFormatter;
use Flow\ETL\Planning\Logical\Plan;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Runtime\Analyze;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Runtime\Metrics\Report;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

// The start and the end of a chain for PHP 8.5's pipe operator: `df() |> read($source) |> limit(3) |> fetch()`.

/**
 * `Flow::read()` for the pipe operator: `df() |> read($source) |> fetch()`.
 *
 * @param Extractor $extractor
 * @return Closure(Flow): DataFrame
 */
function read(mixed $extractor): Closure
{
    return static fn(Flow $flow): DataFrame => $flow->read($extractor);
}

/**
 * `Flow::process()` for the pipe operator.
 *
 * @param Rows ...$rows
 * @return Closure(Flow): DataFrame
 */
function process(mixed ...$rows): Closure
{
    return static fn(Flow $flow): DataFrame => $flow->process(...$rows);
}

/**
 * `DataFrame::run()` for the pipe operator.
 *
 * @param bool|Analyze $analyze
 * @return Closure(DataFrame): ?Report
 */
function run(mixed $analyze = false): Closure
{
    return static fn(DataFrame $frame): ?Report => $frame->run($analyze);
}

/**
 * `DataFrame::fetch()` for the pipe operator.
 *
 * @param ?int $limit
 * @return Closure(DataFrame): Rows
 */
function fetch(mixed $limit = null): Closure
{
    return static fn(DataFrame $frame): Rows => $frame->fetch($limit);
}

/**
 * `DataFrame::get()` for the pipe operator.
 *
 * @return Closure(DataFrame): Generator<int, Rows>
 */
function get(): Closure
{
    return static fn(DataFrame $frame): Generator => $frame->get();
}

/**
 * `DataFrame::getAsArray()` for the pipe operator.
 *
 * @return Closure(DataFrame): Generator<int, list<array<array-key, mixed>>>
 */
function get_as_array(): Closure
{
    return static fn(DataFrame $frame): Generator => $frame->getAsArray();
}

/**
 * `DataFrame::getEachAsArray()` for the pipe operator.
 *
 * @return Closure(DataFrame): Generator<int, array<array-key, mixed>>
 */
function get_each_as_array(): Closure
{
    return static fn(DataFrame $frame): Generator => $frame->getEachAsArray();
}

/**
 * `DataFrame::forEach()` for the pipe operator.
 *
 * @param ?callable(Rows, FlowContext): mixed $callback
 * @return Closure(DataFrame): void
 */
function for_each(mixed $callback = null): Closure
{
    return static function (DataFrame $frame) use ($callback): void {
        $frame->forEach($callback);
    };
}

/**
 * `DataFrame::count()` for the pipe operator.
 *
 * @return Closure(DataFrame): int
 */
function count_rows(): Closure
{
    return static fn(DataFrame $frame): int => $frame->count();
}

/**
 * `DataFrame::display()` for the pipe operator.
 *
 * @param int $limit
 * @param int|bool $truncate
 * @param Formatter $formatter
 * @return Closure(DataFrame): string
 */
function display(mixed $limit = 20, mixed $truncate = 20, mixed $formatter = new AsciiTableFormatter()): Closure
{
    return static fn(DataFrame $frame): string => $frame->display($limit, $truncate, $formatter);
}

/**
 * `DataFrame::printRows()` for the pipe operator.
 *
 * @param ?int $limit
 * @param int|bool $truncate
 * @param Formatter $formatter
 * @return Closure(DataFrame): void
 */
function print_rows(mixed $limit = 20, mixed $truncate = 20, mixed $formatter = new AsciiTableFormatter()): Closure
{
    return static function (DataFrame $frame) use ($limit, $truncate, $formatter): void {
        $frame->printRows($limit, $truncate, $formatter);
    };
}

/**
 * `DataFrame::schema()` for the pipe operator.
 *
 * @return Closure(DataFrame): Schema
 */
function get_schema(): Closure
{
    return static fn(DataFrame $frame): Schema => $frame->schema();
}

/**
 * `DataFrame::printSchema()` for the pipe operator.
 *
 * @param SchemaFormatter $formatter
 * @return Closure(DataFrame): void
 */
function print_schema(mixed $formatter = new ASCIISchemaFormatter()): Closure
{
    return static function (DataFrame $frame) use ($formatter): void {
        $frame->printSchema($formatter);
    };
}

/**
 * `DataFrame::explain()` for the pipe operator.
 *
 * @param Trigger $trigger
 * @param bool $analyze
 * @return Closure(DataFrame): Plan
 */
function explain(mixed $trigger = Trigger::run, mixed $analyze = false): Closure
{
    return static fn(DataFrame $frame): Plan => $frame->explain($trigger, $analyze);
}

/**
 * `DataFrame::toArray()` for the pipe operator.
 *
 * @return Closure(DataFrame): list<array<array-key, mixed>>
 */
function fetch_array(): Closure
{
    return static fn(DataFrame $frame): array => $frame->toArray();
}
