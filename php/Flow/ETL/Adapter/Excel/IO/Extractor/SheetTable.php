<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Extractor;

use Flow\ETL\IO\Table\TableFile;

/** @internal The columns that one sheet has. */
final readonly class SheetTable extends TableFile
{
    /** @param array<int, string> $names by position */
    public function __construct(
        string $path,
        public array $names,
    ) {
        parent::__construct($path, array_values($names));
    }
}
