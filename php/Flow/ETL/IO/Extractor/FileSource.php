<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

/**
 * A source that honours the columns (given in schema order), the offset and the path filter of its criteria.
 *
 * @internal
 */
interface FileSource extends ChangingSource
{
    /** @return list<string> the columns whose value comes from the path alone */
    public function partitionColumns(): array;

    /** Whether conditions on other columns let the source skip data. */
    public function skipsByStatistics(): bool;

    /** Whether the source drops its first rows, which pruning would make other ones. */
    public function skipsFirstRows(): bool;

    public function uri(): string;
}
