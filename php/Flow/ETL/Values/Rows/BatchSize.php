<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Rows;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;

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

    /** @return positive-int the most rows in a batch with these columns */
    public function rowsOf(Schema $schema): int
    {
        $bytes = 1;

        foreach ($this->isExact ? [] : $schema->all() as $column) {
            $bytes += match (ColumnKind::of($column->type())) {
                ColumnKind::Integer, ColumnKind::Float, ColumnKind::Boolean, ColumnKind::Null => 64,
                // These become objects.
                ColumnKind::Date, ColumnKind::DateTime, ColumnKind::Time, ColumnKind::Json => 384,
                ColumnKind::Markup => 4096,
                default => 96,
            };
        }

        return $this->isExact ? $this->rows : max(min($this->rows, intdiv(self::CELL_BYTES, $bytes)), 1);
    }
}
