<?php

declare(strict_types=1);

namespace Flow\PostgreSql\Schema;

/** A table as `to_pgsql_schema_table()` describes it. */
final readonly class Table
{
    /**
     * @internal
     *
     * @param list<Column> $columns
     * @param list<string> $statements
     */
    public function __construct(
        public string $schema,
        public string $name,
        public array $columns,
        private array $statements,
    ) {}

    /** @return list<string> the statements that create it and its indexes */
    public function toSql(): array
    {
        return $this->statements;
    }
}
