<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Flow\ETL\Values\Rows;

/** Conditions on partition columns, all of which a file must meet. */
interface PathFilter
{
    /** @return list<list<string>> for each conjunct, the partition columns that it reads */
    public function columns(): array;

    /**
     * @param Rows $partitions holds the columns that this conjunct reads, and no others
     *
     * @return list<bool>
     */
    public function matches(int $conjunct, Rows $partitions): array;
}
