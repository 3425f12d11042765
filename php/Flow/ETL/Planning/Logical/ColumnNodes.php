<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Flow\ETL\Functions\Arrays\Expand;
use Flow\ETL\Functions\Arrays\Unpack;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Logical\Node\ExpandColumn;
use Flow\ETL\Planning\Logical\Node\UnpackColumn;
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Values\Schema\Definition;

/**
 * Picks the node for a `withColumn()`. The optimizer relies on WithColumn to keep the rows and to change one column.
 *
 * @internal
 */
final class ColumnNodes
{
    public static function of(string|Definition $column, ScalarFunction $function): Node
    {
        return match (true) {
            self::expandsIn($function) !== [] => new ExpandColumn($column, $function),
            $function instanceof Unpack => new UnpackColumn(self::name($column), $function),
            default => new WithColumn($column, $function),
        };
    }

    /** @return array<int, Expand> the outermost ones, by object id */
    public static function expandsIn(ScalarFunction $function): array
    {
        return (
            $function instanceof Expand
                ? [spl_object_id($function) => $function]
                : array_replace([], ...array_map(self::expandsIn(...), $function->children()))
        );
    }

    /** @return list<string> the columns that the function's result goes to */
    public static function names(string|Definition $column, ScalarFunction $function): array
    {
        $name = self::name($column);

        return (
            $function instanceof Unpack
                ? array_map(static fn(string $field): string => "{$name}.{$field}", $function->schema->names())
                : [$name]
        );
    }

    public static function name(string|Definition $column): string
    {
        return is_string($column) ? $column : $column->name();
    }
}
