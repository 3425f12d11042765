<?php

declare(strict_types=1);

namespace Flow\Floe\Storage;

use Flow\ETL\Values\Column\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * The fixed parts of a Floe file. Every integer is little-endian.
 *
 *     header   "FLOE", u8 version, u8 codec
 *     frames   u8 type, u32 length, body: any number of batches, then the footer
 *     batch    u32 rows, nodes and buffers; u32 length and nulls for each node, in pre-order;
 *              u32 offset and length for each buffer; padding; the buffers
 *     buffer   i64 length before compression or -1, the bytes in Arrow's layout, padding
 *     footer   JSON, its u32 length, "FLOE"
 *
 * Files of earlier releases must stay readable, so nothing here may change.
 *
 * @internal
 */
final class Layout
{
    public const MAGIC = 'FLOE';
    public const VERSION = 2;
    public const HEADER_BYTES = 6;

    public const BATCH = "\x05";
    public const FOOTER = "\x06";
    public const FRAME_HEAD_BYTES = 5;
    public const TRAILER_BYTES = 8;

    /** Arrow's offsets are signed 32-bit integers. */
    public const MAX_LENGTH = 0x7FFF_FFFF;

    public static function frame(string $type, string $body): string
    {
        return $type . pack('V', strlen($body)) . $body;
    }

    /** How many zero bytes bring a length to a multiple of 8. */
    public static function padding(int $length): int
    {
        return -$length & 7;
    }

    /** @return list<int> */
    public static function unsigned(string $bytes): array
    {
        /** @var list<int> */
        return array_values((array) unpack('V*', $bytes));
    }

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
