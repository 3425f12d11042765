<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\ArrayExpand\ArrayExpand;
use Flow\ETL\Functions\Arrays\Access;
use Flow\ETL\Functions\Arrays\Expand;
use Flow\ETL\Functions\Arrays\Items;
use Flow\ETL\Functions\Arrays\OnEach;
use Flow\ETL\Functions\Arrays\Rearranging;
use Flow\ETL\Functions\Arrays\Unpack;
use Flow\ETL\Functions\ArraySort\Sort;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait ArrayMethods
{
    /** The value at a dotted path, in which a step that starts with `?` may be missing. */
    public function arrayGet(string $path): BuiltinFunction
    {
        return Access::get($this, $path);
    }

    /**
     * Only these keys of every item, with null for a missing one.
     *
     * @param ScalarFunction|array<array-key, mixed> $keys
     */
    public function arrayGetCollection(ScalarFunction|array $keys): BuiltinFunction
    {
        return Access::collection($this, $keys);
    }

    /** Only these keys of the first item, or null if there is no item. */
    public function arrayGetCollectionFirst(string ...$keys): BuiltinFunction
    {
        return Access::collectionFirst($this, $keys);
    }

    /** Whether the dotted path leads to a value, even a null one. */
    public function arrayPathExists(ScalarFunction|string $path): BuiltinFunction
    {
        return Access::pathExists($this, $path);
    }

    /** The list of a container's keys. */
    public function arrayKeys(): BuiltinFunction
    {
        return Items::keys($this);
    }

    /** A container's items without their keys. */
    public function arrayValues(): BuiltinFunction
    {
        return Items::values($this);
    }

    /** Drops the items that are this very value; a list closes its gaps. */
    public function arrayFilter(mixed $value): BuiltinFunction
    {
        return Items::sift('arrayFilter', $this, $value);
    }

    /** Keeps only the items that are this very value; a list closes its gaps. */
    public function arrayKeep(mixed $value): BuiltinFunction
    {
        return Items::sift('arrayKeep', $this, $value);
    }

    /**
     * Merges as PHP's `array_merge()` does; of two structures, the right one's fields win.
     *
     * @param ScalarFunction|array<array-key, mixed> $ref
     */
    public function arrayMerge(ScalarFunction|array $ref): BuiltinFunction
    {
        return Items::merge($this, $ref);
    }

    /** Merges the items, which are lists, maps or structures themselves, passing over null ones. */
    public function arrayMergeCollection(): BuiltinFunction
    {
        return Items::mergeCollection($this);
    }

    /** The items in reverse order; a list that keeps its keys becomes a map. */
    public function arrayReverse(bool $preserveKeys = false): BuiltinFunction
    {
        return Items::reverse($this, $preserveKeys);
    }

    /** Sorts the items with one of PHP's sorting functions, by default `sort()`. */
    public function arraySort(
        ?Sort $sortFunction = null,
        ScalarFunction|int|null $flags = null,
        ScalarFunction|bool $recursive = true,
    ): BuiltinFunction {
        return Rearranging::sort($this, $sortFunction, $flags, $recursive);
    }

    /**
     * Maps every item of a container with a function, which reads it as `ref('element')`.
     *
     * @param ScalarFunction $function
     */
    public function onEach(mixed $function, bool $preserveKeys = true): BuiltinFunction
    {
        return new OnEach($this, Expressions::required($function), $preserveKeys);
    }

    /** In `withColumn()`, gives a row for each element. */
    public function expand(ArrayExpand $expand = ArrayExpand::VALUES): BuiltinFunction
    {
        return new Expand($this, $expand);
    }

    /** In `withColumn()`, gives a column `<name>.<field>` for each one of the schema. */
    public function unpack(Schema $schema): BuiltinFunction
    {
        return new Unpack($this, $schema);
    }
}
