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
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait ArrayMethods
{
    /** The path is dotted. A step that starts with `?` may be missing. */
    public function arrayGet(string $path): RowFunction
    {
        return Access::get($this, $path);
    }

    /** @param ScalarFunction|array<array-key, mixed> $keys */
    public function arrayGetCollection(ScalarFunction|array $keys): RowFunction
    {
        return Access::collection($this, $keys);
    }

    public function arrayGetCollectionFirst(string ...$keys): RowFunction
    {
        return Access::collectionFirst($this, $keys);
    }

    public function arrayPathExists(ScalarFunction|string $path): RowFunction
    {
        return Access::pathExists($this, $path);
    }

    public function arrayKeys(): RowFunction
    {
        return Items::keys($this);
    }

    public function arrayValues(): RowFunction
    {
        return Items::values($this);
    }

    /** Drops the items that are this value. */
    public function arrayFilter(mixed $value): RowFunction
    {
        return Items::sift('arrayFilter', $this, $value);
    }

    public function arrayKeep(mixed $value): RowFunction
    {
        return Items::sift('arrayKeep', $this, $value);
    }

    /** @param ScalarFunction|array<array-key, mixed> $ref */
    public function arrayMerge(ScalarFunction|array $ref): RowFunction
    {
        return Items::merge($this, $ref);
    }

    public function arrayMergeCollection(): RowFunction
    {
        return Items::mergeCollection($this);
    }

    public function arrayReverse(bool $preserveKeys = false): RowFunction
    {
        return Items::reverse($this, $preserveKeys);
    }

    public function arraySort(
        ?Sort $sortFunction = null,
        ScalarFunction|int|null $flags = null,
        ScalarFunction|bool $recursive = true,
    ): RowFunction {
        return Rearranging::sort($this, $sortFunction, $flags, $recursive);
    }

    /** The function reads each item as `ref('element')`. */
    public function onEach(ScalarFunction $function, bool $preserveKeys = true): OnEach
    {
        return new OnEach($this, $function, $preserveKeys);
    }

    public function expand(ArrayExpand $expand = ArrayExpand::VALUES): Expand
    {
        return new Expand($this, $expand);
    }

    public function unpack(Schema $schema): Unpack
    {
        return new Unpack($this, $schema);
    }
}
