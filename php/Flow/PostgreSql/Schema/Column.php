<?php

declare(strict_types=1);

namespace Flow\PostgreSql\Schema;

/** A column of a described table. */
final readonly class Column
{
    /**
     * @internal
     *
     * @param string $type as SQL
     */
    public function __construct(
        public string $name,
        public string $type,
        public bool $nullable,
    ) {}
}
