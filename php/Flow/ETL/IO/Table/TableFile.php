<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

/** @internal A file whose columns are matched with others by name. */
abstract readonly class TableFile
{
    /** @param list<string> $header unique column names; none for a file without records */
    public function __construct(
        public string $path,
        public array $header,
    ) {}
}
