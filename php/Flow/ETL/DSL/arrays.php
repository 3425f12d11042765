<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Functions\ArrayExpand\ArrayExpand;
use Flow\ETL\Functions\Arrays\Access;
use Flow\ETL\Functions\Arrays\Expand;
use Flow\ETL\Functions\Arrays\Fields;
use Flow\ETL\Functions\Arrays\Items;
use Flow\ETL\Functions\Arrays\Rearranging;
use Flow\ETL\Functions\Arrays\Unpack;
use Flow\ETL\Functions\ArraySort\Sort;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\Values\Schema;

function list_ref(string $column): Fields
{
    return ref($column)->list();
}

function structure_ref(string $column): Fields
{
    return ref($column)->structure();
}

/** The path is dotted. A step that starts with `?` may be missing. */
function array_get(ScalarFunction $ref, string $path): RowFunction
{
    return Access::get($ref, $path);
}

/** @param ScalarFunction|array<array-key, mixed> $keys */
function array_get_collection(ScalarFunction $ref, ScalarFunction|array $keys): RowFunction
{
    return Access::collection($ref, $keys);
}

function array_get_collection_first(ScalarFunction $ref, string ...$keys): RowFunction
{
    return Access::collectionFirst($ref, $keys);
}

/** The same as `array_get()`. */
function structure_get(ScalarFunction $ref, string $path): RowFunction
{
    return Access::get($ref, $path);
}

/** @param ScalarFunction|array<array-key, mixed> $keys */
function structure_get_collection(ScalarFunction $ref, ScalarFunction|array $keys): RowFunction
{
    return Access::collection($ref, $keys);
}

function structure_get_collection_first(ScalarFunction $ref, string ...$keys): RowFunction
{
    return Access::collectionFirst($ref, $keys);
}

/** @param ScalarFunction|array<array-key, mixed> $ref */
function array_exists(ScalarFunction|array $ref, ScalarFunction|string $path): RowFunction
{
    return Access::pathExists($ref, $path);
}

/**
 * Takes an expression for each field name.
 *
 * @param array<array-key, mixed> $elements
 */
function structure(array $elements): RowFunction
{
    return Items::structure($elements);
}

/**
 * @param ScalarFunction|array<array-key, mixed> $keys
 * @param ScalarFunction|array<array-key, mixed> $values
 */
function combine(ScalarFunction|array $keys, ScalarFunction|array $values): RowFunction
{
    return Items::combine($keys, $values);
}

/**
 * @param ScalarFunction|array<array-key, mixed> $left
 * @param ScalarFunction|array<array-key, mixed> $right
 */
function array_merge(ScalarFunction|array $left, ScalarFunction|array $right): RowFunction
{
    return Items::merge($left, $right);
}

/** @param ScalarFunction|array<array-key, mixed> $array */
function array_merge_collection(ScalarFunction|array $array): RowFunction
{
    return Items::mergeCollection($array);
}

function array_key_rename(ScalarFunction $ref, string $path, string $newName): RowFunction
{
    return Rearranging::renameKey($ref, $path, $newName);
}

function array_keys_style_convert(ScalarFunction $ref, StringStyles|string $style = StringStyles::SNAKE): RowFunction
{
    return Rearranging::restyleKeys($ref, $style);
}

function array_sort(
    ScalarFunction $function,
    ?Sort $sort_function = null,
    ScalarFunction|int|null $flags = null,
    ScalarFunction|bool $recursive = true,
): RowFunction {
    return Rearranging::sort($function, $sort_function, $flags, $recursive);
}

/** @param ScalarFunction|array<array-key, mixed> $function */
function array_reverse(ScalarFunction|array $function, bool $preserveKeys = false): RowFunction
{
    return Items::reverse($function, $preserveKeys);
}

/** In `withColumn()`, gives a row for each element. */
function array_expand(ScalarFunction $function, ArrayExpand $expand = ArrayExpand::VALUES): Expand
{
    return new Expand($function, $expand);
}

/**
 * In `withColumn()`, gives a column for each one of the schema.
 *
 * @param ScalarFunction|array<array-key, mixed> $array
 */
function array_unpack(ScalarFunction|array $array, Schema $schema): Unpack
{
    return new Unpack(Expressions::of($array), $schema);
}
