<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Arrays\Field;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\RowClosure;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\UntypedClosure;
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/**
 * Picks the nodes for a verb that is given a closure of a row.
 *
 * @internal
 */
final class ClosureNodes
{
    public static function column(string|Definition $column, Closure $closure): Node
    {
        $function = RowClosure::column($column, $closure);

        return $function === null
            ? new UntypedClosure($closure, ColumnNodes::name($column))
            : new WithColumn($column, $function);
    }

    /** @return list<Node> */
    public static function map(Closure $closure, ?Schema $schema): array
    {
        if ($schema === null) {
            return [new UntypedClosure($closure, null)];
        }

        if ($schema->count() === 0) {
            throw new InvalidArgumentException('map() needs a schema with at least one column, or null to infer one.');
        }

        $row = new ColumnReference(Temporary::name('map()', $schema->names()));
        $nodes = [new WithColumn($row->column, RowClosure::row($schema, $closure)), new Select([$row])];

        foreach ($schema->all() as $position => $definition) {
            $nodes[] = new WithColumn($definition, new Field($row, $position));
        }

        return [...$nodes, new Drop([$row->column])];
    }
}
