<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Layout\Listing\PathFilter;

/** The work that the optimizer pushed into a source. Only a file reader is given more than the limit. */
final class Criteria
{
    /**
     * @param ?int $limit a hint: no more rows than this are needed after the offset
     * @param ?list<string> $columns the columns to give, or null for all
     * @param list<ScalarFunction> $conjuncts hints: rows that fail one of them may be skipped
     */
    public function __construct(
        public readonly ?int $limit = null,
        public readonly int $offset = 0,
        public readonly ?array $columns = null,
        public readonly array $conjuncts = [],
        public readonly ?PathFilter $pathFilter = null,
    ) {}
}
