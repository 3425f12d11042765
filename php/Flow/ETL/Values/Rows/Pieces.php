<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Rows;

use Flow\ETL\Values\Arrow\Nodes;
use Flow\ETL\Values\Column\Contents;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema\ColumnKind;
use Generator;

/**
 * Cuts rows by the bytes of their contents.
 *
 * @internal
 */
final class Pieces
{
    /**
     * Cuts one batch, of any length, into some that PHP can hold.
     *
     * @param positive-int $most rows
     * @return Generator<int, Rows> keyed by the bytes of their contents
     */
    public static function of(Rows $rows, int $most = PHP_INT_MAX, int $bytes = BatchSize::BYTES): Generator
    {
        $most = (new BatchSize($most))->rowsOf($rows->schema());

        for ($start = 0; $start < $rows->count(); $start += $length) {
            [$length, $room] = self::fit($rows, $start, min($most, $rows->count() - $start), $bytes);

            yield $bytes - $room => $rows->slice($start, $length);
        }
    }

    /** @return array{int, int} how many of some rows it takes to fill the room, or all of them, and the room then left, if any */
    public static function fit(Rows $rows, int $start, int $length, int $room): array
    {
        $columns = [];

        foreach ($rows->columnList() as $column) {
            $kind = ColumnKind::of($column->type());

            if (Nodes::isText($kind) || $kind->isNested()) {
                $columns[] = $column;
            }
        }

        $bytes = Contents::bytes($columns, $start, $length);

        if ($bytes < $room) {
            return [$length, $room - $bytes];
        }

        // The row that fills the room is among the $length after the first $taken.
        for ($taken = 0; $length > 1;) {
            $half = $length >> 1;
            $bytes = Contents::bytes($columns, $start + $taken, $half);
            [$taken, $length, $room] = $bytes < $room
                ? [$taken + $half, $length - $half, $room - $bytes]
                : [$taken, $half, $room];
        }

        return [$taken + 1, $room - Contents::bytes($columns, $start + $taken, 1)];
    }
}
