<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

final class Table
{
    /** @param ?list<string> $columns to read, or null for all */
    public function __construct(
        public readonly string $name,
        public readonly ?array $columns = null,
    ) {}
}
