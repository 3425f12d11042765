<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Values\Schema;

/**
 * What an expression can read: the columns of a relation, and the order of its rows.
 *
 * @internal
 */
final class Scope
{
    /**
     * @param list<string> $columns the SQL of each column of the schema: a name, or an expression in brackets
     * @param ?list<OrderKey> $order keys that no two rows share; null if the order is not known
     */
    public function __construct(
        public readonly Schema $schema,
        private readonly array $columns,
        public readonly Arguments $arguments,
        private readonly ?array $order = null,
    ) {}

    public function column(string $name): string
    {
        return $this->columns[$this->schema->indexOf($name)];
    }

    /**
     * @return list<OrderKey>
     *
     * @throws Unsendable
     */
    public function order(): array
    {
        return (
            $this->order ?? throw new Unsendable('it depends on the order of the rows, which Spark does not have here')
        );
    }
}
