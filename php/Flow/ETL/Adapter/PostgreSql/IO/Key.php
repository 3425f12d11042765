<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

/** One part of the order by which a query is paged. */
final class Key
{
    /**
     * @internal
     *
     * @param string $column its name in the query's result
     */
    public function __construct(
        public readonly string $column,
        public readonly bool $isAscending,
    ) {}
}
