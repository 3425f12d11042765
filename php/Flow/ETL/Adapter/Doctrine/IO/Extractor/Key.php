<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

/** One part of the order by which a query is paged. */
final class Key
{
    /**
     * @internal
     *
     * @param string $column SQL, as the query builder's `orderBy()` takes it
     * @param int $type the ParameterType for values that are no numbers: an int in DBAL 3, an enum case in DBAL 4
     */
    public function __construct(
        public readonly string $column,
        public readonly bool $isAscending,
        public readonly mixed $type,
    ) {}
}
