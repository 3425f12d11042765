<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Generator;

/** Keeps batches out of memory, under an id, to be read any number of times. */
interface RowsStorage
{
    /** All batches of one id must have the same schema. */
    public function append(string $id, Rows $rows): void;

    public function has(string $id): bool;

    /**
     * The batches in the order they were added; none for an unknown id.
     *
     * @return Generator<int, Rows>
     */
    public function read(string $id, Backend $backend): Generator;

    public function delete(string $id): void;
}
