<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

/**
 * SQL with its parameters, which is all that a connection knows of a query.
 *
 * @internal
 */
abstract class Statement
{
    /**
     * @param array<string, mixed>|list<mixed> $parameters
     * @param array<array-key, mixed> $types of the parameters, which only DBAL has
     */
    public function __construct(
        public readonly string $sql,
        public readonly array $parameters,
        public readonly array $types,
    ) {}
}
