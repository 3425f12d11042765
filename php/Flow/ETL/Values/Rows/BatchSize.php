<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Rows;

use Flow\ETL\Values\Arrow\Nodes;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Column\Contents;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Where a batch that PHP holds ends: after a number of rows, and unless the user chose that number, sooner if the rows
 * are wide or their values long. That depends on the values alone, so every backend cuts at the same rows.
 *
 * @internal
 */
final readonly class BatchSize
{
    /** @var int a batch ends with the row that brings its texts, lists, maps and structures to this */
    public const BYTES = 8 << 20;

    /** What its cells may take besides, as columns and once more as an array for each row. */
    private const CELL_BYTES = 16 << 20;

    /** @param positive-int $rows */
    public function __construct(
        public int $rows,
        public bool $isExact = false,
    ) {}

    /**
     * Cuts one batch, of any length, into some that PHP can hold.
     *
     * @param positive-int $most rows
     * @return Generator<int, Rows> keyed by the bytes of their contents
     */
    public static function pieces(Rows $rows, int $most = PHP_INT_MAX, int $bytes = self::BYTES): Generator
    {
        $most = (new self($most))->rowsOf($rows->schema());

        for ($start = 0; $start < $rows->count(); $start += $length) {
            [$length, $room] = self::fit($rows, $start, min($most, $rows->count() - $start), $bytes);

            yield $bytes - $room => $rows->slice($start, $length);
        }
    }

    /** @return positive-int the most rows in a batch with these columns */
    public function rowsOf(Schema $schema): int
    {
        $bytes = 1;

        foreach ($this->isExact ? [] : $schema->all() as $column) {
            $bytes += match (ColumnKind::of($column->type())) {
                ColumnKind::Integer, ColumnKind::Float, ColumnKind::Boolean, ColumnKind::Null => 64,
                // These become objects.
                ColumnKind::Date, ColumnKind::DateTime, ColumnKind::Time, ColumnKind::Json => 384,
                default => 96,
            };
        }

        return $this->isExact ? $this->rows : max(min($this->rows, intdiv(self::CELL_BYTES, $bytes)), 1);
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
