<?php

declare(strict_types=1);

namespace Flow\ETL\IO;

use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Casts consecutive batches to a schema, so that neither the rows given nor the error depend on where batches end.
 *
 * @internal
 */
final class RowCaster
{
    /** @param string $context the sentence that opens an error */
    public function __construct(
        private readonly Schema $schema,
        private readonly Backend $backend,
        private readonly string $context,
        private int $rowsBefore = 0,
    ) {}

    /** @return Generator<int, Rows> the rows before the first misfit, which is then thrown */
    public function cast(Rows $rows): Generator
    {
        try {
            $cast = $rows->castTo($this->schema, $this->backend);
        } catch (ColumnMismatchException $misfit) {
            // A later column may fail in an earlier row.
            if ((int) $misfit->rowIndex > 0) {
                yield from $this->cast($rows->take((int) $misfit->rowIndex));
            }

            throw $misfit->locatedAt($this->context, $this->rowsBefore);
        }

        $this->rowsBefore += $cast->count();

        yield $cast;
    }
}
