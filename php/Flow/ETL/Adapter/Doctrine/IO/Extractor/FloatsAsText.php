<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Flow\ETL\IO\Database\Subquery;
use Flow\Types\Type\Native\FloatType;
use PgSql\Connection as PgSqlConnection;

/**
 * DBAL's pgsql driver applies PHP's cast to a float's text, which makes 0.0 of NaN and the infinities.
 * So on that driver, the server is asked to send floats as text columns.
 *
 * @internal
 */
final class FloatsAsText
{
    /** @param ?string $selected the select list, or null if queries can stay as they are */
    private function __construct(
        private readonly ?string $selected,
    ) {}

    public static function in(Query $query): self
    {
        if (!$query->connection->getNativeConnection() instanceof PgSqlConnection) {
            return new self(null);
        }

        $selected = [];
        $hasFloats = false;

        foreach (QueryColumns::of($query)->all() as $column) {
            $name = $query->connection->getDatabasePlatform()->quoteSingleIdentifier($column->name());
            $isFloat = $column->type() instanceof FloatType;
            $selected[] = $isFloat ? "CAST(q.{$name} AS text) AS {$name}" : "q.{$name}";
            $hasFloats = $hasFloats || $isFloat;
        }

        return new self($hasFloats ? implode(', ', $selected) : null);
    }

    /** @param Query $query with the same columns, and complete: an order added later would sort the text */
    public function around(Query $query): Query
    {
        return $this->selected === null
            ? $query
            : $query->with("SELECT {$this->selected} FROM " . Subquery::of($query->sql));
    }
}
