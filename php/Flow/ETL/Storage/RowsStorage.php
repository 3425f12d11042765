<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/** Keeps batches under a key, to be read any number of times. */
interface RowsStorage
{
    /** All batches of one key must have the same schema. One with no rows creates the key too. */
    public function append(string $key, Rows $rows): void;

    /** Ends the appends, so that other processes find the rows. More may follow later. */
    public function close(string $key): void;

    /**
     * The rows in the order they were added; none for an unknown key.
     *
     * @return Generator<int, Rows>
     */
    public function get(string $key): Generator;

    public function has(string $key): bool;

    public function remove(string $key): void;

    public function rows(string $key): Cardinality;

    /** Null for an unknown key. */
    public function schema(string $key): ?Schema;
}
