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
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\Values\Schema;

/** A column that holds lists of structures, to `select()` fields from each item. */
function list_ref(string $column): Fields
{
    return ref($column)->list();
}

/** A column that holds structures, to `select()` fields from. */
function structure_ref(string $column): Fields
{
    return ref($column)->structure();
}

/**
 * The value at a dotted path, in which a step that starts with `?` may be missing.
 *
 * @param ScalarFunction $ref
 */
function array_get(mixed $ref, string $path): BuiltinFunction
{
    return Access::get(Expressions::required($ref), $path);
}

/**
 * Only these keys of every item, with null for a missing one.
 *
 * @param ScalarFunction|array<array-key, mixed> $keys
 */
function array_get_collection(ScalarFunction $ref, ScalarFunction|array $keys): BuiltinFunction
{
    return Access::collection($ref, $keys);
}

/** Only these keys of the first item, or null if there is no item. */
function array_get_collection_first(ScalarFunction $ref, string ...$keys): BuiltinFunction
{
    return Access::collectionFirst($ref, $keys);
}

/**
 * The same as `array_get()`.
 *
 * @param ScalarFunction $ref
 */
function structure_get(mixed $ref, string $path): BuiltinFunction
{
    return array_get($ref, $path);
}

/**
 * The same as `array_get_collection()`.
 *
 * @param ScalarFunction|array<array-key, mixed> $keys
 */
function structure_get_collection(ScalarFunction $ref, ScalarFunction|array $keys): BuiltinFunction
{
    return Access::collection($ref, $keys);
}

/** The same as `array_get_collection_first()`. */
function structure_get_collection_first(ScalarFunction $ref, string ...$keys): BuiltinFunction
{
    return Access::collectionFirst($ref, $keys);
}

/**
 * Whether the dotted path leads to a value, even a null one.
 *
 * @param ScalarFunction|array<array-key, mixed> $ref
 */
function array_exists(ScalarFunction|array $ref, ScalarFunction|string $path): BuiltinFunction
{
    return Access::pathExists($ref, $path);
}

/**
 * Builds a structure from an expression for each field name.
 *
 * @param array<array-key, mixed> $elements
 */
function structure(array $elements): BuiltinFunction
{
    return Items::structure($elements);
}

/**
 * Pairs keys with values, of which there must be as many.
 *
 * @param ScalarFunction|array<array-key, mixed> $keys
 * @param ScalarFunction|array<array-key, mixed> $values
 */
function combine(ScalarFunction|array $keys, ScalarFunction|array $values): BuiltinFunction
{
    return Items::combine($keys, $values);
}

/**
 * Merges as PHP's `array_merge()` does; of two structures, the right one's fields win.
 *
 * @param ScalarFunction|array<array-key, mixed> $left
 * @param ScalarFunction|array<array-key, mixed> $right
 */
function array_merge(ScalarFunction|array $left, ScalarFunction|array $right): BuiltinFunction
{
    return Items::merge($left, $right);
}

/**
 * Merges the items, which are lists, maps or structures themselves, passing over null ones.
 *
 * @param ScalarFunction|array<array-key, mixed> $array
 */
function array_merge_collection(ScalarFunction|array $array): BuiltinFunction
{
    return Items::mergeCollection($array);
}

/** Renames the key at a dotted path and moves it to the end; a step `*` stands for every item. */
function array_key_rename(ScalarFunction $ref, string $path, string $newName): BuiltinFunction
{
    return Rearranging::renameKey($ref, $path, $newName);
}

/** Respells every text key, at any depth, such as in snake case. */
function array_keys_style_convert(
    ScalarFunction $ref,
    StringStyles|string $style = StringStyles::SNAKE,
): BuiltinFunction {
    return Rearranging::restyleKeys($ref, $style);
}

/** Sorts the items with one of PHP's sorting functions, by default `sort()`. */
function array_sort(
    ScalarFunction $function,
    ?Sort $sort_function = null,
    ScalarFunction|int|null $flags = null,
    ScalarFunction|bool $recursive = true,
): BuiltinFunction {
    return Rearranging::sort($function, $sort_function, $flags, $recursive);
}

/**
 * The items in reverse order; a list that keeps its keys becomes a map.
 *
 * @param ScalarFunction|array<array-key, mixed> $function
 */
function array_reverse(ScalarFunction|array $function, bool $preserveKeys = false): BuiltinFunction
{
    return Items::reverse($function, $preserveKeys);
}

/**
 * In `withColumn()`, gives a row for each element.
 *
 * @param ScalarFunction $function
 */
function array_expand(mixed $function, ArrayExpand $expand = ArrayExpand::VALUES): BuiltinFunction
{
    return new Expand(Expressions::required($function), $expand);
}

/**
 * In `withColumn()`, gives a column for each one of the schema.
 *
 * @param ScalarFunction|array<array-key, mixed> $array
 */
function array_unpack(ScalarFunction|array $array, Schema $schema): BuiltinFunction
{
    return new Unpack(Expressions::of($array), $schema);
}
