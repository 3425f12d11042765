<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Values\Column\Backend;

/** A source that honours the columns (given in schema order), the offset and the path filter of its criteria. */
interface FileSource extends Extractor
{
    /** A copy for one plan. It remembers what it learns about the files, so planning and reading agree. */
    public function open(Backend $backend, Resources $resources = new Resources()): static;

    /** @return list<string> the columns whose value comes from the path alone */
    public function partitionColumns(): array;

    /** Whether conditions on other columns let the source skip data. */
    public function skipsByStatistics(): bool;

    public function uri(): string;
}
