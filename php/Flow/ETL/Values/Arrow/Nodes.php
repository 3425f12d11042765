<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Arrow;

use Flow\ETL\Values\Column\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * How Arrow divides a column into a tree of nodes, each with its buffers.
 *
 * @internal
 */
final class Nodes
{
    /** Whether values of this kind are stored as offsets and bytes. */
    public static function isText(ColumnKind $kind): bool
    {
        return match ($kind) {
            ColumnKind::String, ColumnKind::Binary, ColumnKind::Json, ColumnKind::Enum, ColumnKind::Zone => true,
            default => false,
        };
    }

    /** @return list<Type> the types of a node's children. A map's one child is its entries. */
    public static function children(Type $type): array
    {
        $bare = Types::bare($type);

        return match (true) {
            $bare instanceof ListType => [$bare->element()],
            $bare instanceof MapType => [new StructureType(['key' => $bare->key(), 'value' => $bare->value()])],
            $bare instanceof StructureType => array_values($bare->elements()),
            default => [],
        };
    }

    /** @return array{int, int} the nodes and the buffers of a column of this type */
    public static function size(Type $type): array
    {
        $nodes = 1;
        $buffers = match (ColumnKind::of($type)) {
            ColumnKind::Null => 0,
            ColumnKind::Structure => 1,
            default => self::isText(ColumnKind::of($type)) ? 3 : 2,
        };

        foreach (self::children($type) as $child) {
            [$moreNodes, $moreBuffers] = self::size($child);
            $nodes += $moreNodes;
            $buffers += $moreBuffers;
        }

        return [$nodes, $buffers];
    }
}
