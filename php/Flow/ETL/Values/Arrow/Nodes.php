<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Arrow;

use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\IntegerType;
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
            ColumnKind::String,
            ColumnKind::Binary,
            ColumnKind::Json,
            ColumnKind::Enum,
            ColumnKind::Zone,
            ColumnKind::Markup,
                => true,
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

    /** The type that holds the physicals of another as they are, with nulls anywhere. */
    public static function physicalType(Type $type): Type
    {
        $bare = Types::bare($type);

        return Types::optional(match (true) {
            $bare instanceof ListType => new ListType(self::physicalType($bare->element())),
            $bare instanceof MapType => new MapType($bare->key(), self::physicalType($bare->value())),
            $bare instanceof StructureType => new StructureType(array_map(self::physicalType(...), $bare->elements())),
            ColumnKind::of($bare) === ColumnKind::Decimal || self::isText(ColumnKind::of($bare)) => new BinaryType(),
            ColumnKind::of($bare) === ColumnKind::Date => new IntegerType(),
            default => $bare,
        });
    }

    /**
     * @param list<list<mixed>> $fields
     * @return list<list<mixed>> the structures
     */
    public static function zip(array $fields, int $count): array
    {
        return match (count($fields)) {
            0 => array_fill(0, max($count, 0), []),
            1 => array_chunk($fields[0], 1),
            default => array_map(null, $fields[0], ...array_slice($fields, 1)),
        };
    }

    /**
     * @param array<int, int> $ends where each list or map ends among the members of all
     * @param list<mixed> $members
     * @param ?list<mixed> $keys of maps
     * @return list<array<array-key, mixed>>
     */
    public static function split(array $ends, array $members = [], ?array $keys = null): array
    {
        $containers = [];
        $start = 0;

        /** @var ?list<array-key> $keys */
        foreach ($ends as $end) {
            if ($keys === null) {
                $containers[] = \array_slice($members, $start, $end - $start);
            } else {
                for ($map = []; $start < $end; $start++) {
                    $map[$keys[$start]] = $members[$start];
                }

                $containers[] = $map;
            }

            $start = $end;
        }

        return $containers;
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
