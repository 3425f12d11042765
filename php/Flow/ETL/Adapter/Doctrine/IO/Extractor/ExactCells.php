<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\PostgresName;
use Flow\ETL\IO\Database\Read\QueryColumns;
use Flow\ETL\IO\Database\Sql\Names;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\IO\Database\Subquery;
use PgSql\Connection as PgSqlConnection;
use SQLite3;

/**
 * Has the database send in another form the cells that a driver would damage. DBAL's pgsql driver makes 0.0 of NaN and
 * the infinities, and ext-sqlite3 ends text at a zero byte.
 *
 * @internal
 */
final class ExactCells
{
    /** @param ?string $selected the select list, or null if queries can stay as they are */
    private function __construct(
        private readonly ?string $selected,
    ) {}

    public static function in(Query $query): self
    {
        /** @var mixed $native */
        $native = $query->connection->native();

        return new self(match (true) {
            $native instanceof PgSqlConnection => self::floatsAsText($query),
            $native instanceof SQLite3 && Subquery::takes($query->sql) => self::zeroBytesAsBlobs($query),
            default => null,
        });
    }

    /** @param Query $query with the same columns, and complete: an order added later would sort the text */
    public function around(Query $query): Query
    {
        return $this->selected === null
            ? $query
            : $query->with("SELECT {$this->selected} FROM " . Subquery::of($query->sql));
    }

    private static function floatsAsText(Query $query): ?string
    {
        $columns = QueryColumns::inPostgres($query);
        $floats = array_intersect($columns->types, ['real', 'double precision']);
        $selected = [];

        foreach (array_map(PostgresName::quote(...), $columns->names) as $index => $name) {
            $selected[] = isset($floats[$index]) ? "CAST(q.{$name} AS text) AS {$name}" : "q.{$name}";
        }

        return $floats === [] ? null : implode(', ', $selected);
    }

    private static function zeroBytesAsBlobs(Query $query): string
    {
        $columns = $query->with('SELECT q.* FROM ' . Subquery::nullRow($query->sql))->records()[0];
        $names = new Names($query->connection);
        $selected = [];

        foreach (array_map(strval(...), array_keys($columns)) as $name) {
            // That is how SQLite tells the columns of a subquery apart.
            if (str_ends_with($name, ':1') && array_key_exists(substr($name, 0, -2), $columns)) {
                throw DatabaseException::repeatedColumn();
            }

            $selected[] = sprintf(
                'CASE WHEN instr(q.%1$s, char(0)) THEN CAST(q.%1$s AS BLOB) ELSE q.%1$s END AS %1$s',
                $names->quote($name),
            );
        }

        return implode(', ', $selected);
    }
}
