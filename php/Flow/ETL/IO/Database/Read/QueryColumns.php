<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Read;

use Flow\ETL\IO\Database\PostgresColumns;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Sql\Names;
use Flow\ETL\IO\Database\Sql\PostgresSession;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\IO\Database\Subquery;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use PDO;

/**
 * Types the columns of a query. PostgreSQL and MySQL know them all, and PDO knows what SQLite's tables declare.
 * Any other column is typed by its first values.
 *
 * @internal
 */
final class QueryColumns
{
    private const SAMPLED_ROWS = 1000;

    /** @param Query ...$alike have the same columns, and values that must fit too */
    public static function of(Query $query, Query ...$alike): Schema
    {
        $engine = $query->connection->engine();

        $queries = [$query, ...array_values($alike)];

        if ($engine === Engine::PostgreSql) {
            return self::inPostgres($query)
                ->schema(static fn(string $sql): array => PostgresSession::undone(
                    $query->connection,
                    static fn(): array => array_map(
                        static fn(Query $one): array => $one->with($sql)->records()[0],
                        $queries,
                    ),
                ));
        }

        $types = match ($engine) {
            Engine::MySql => MySqlColumns::types($query, ...$alike),
            Engine::Sqlite => self::declared($query),
            default => [],
        };

        if ($types === [] || in_array(null, $types, true)) {
            $sample = self::sample($queries, '');
            $names = array_keys(
                $sample[0] ?? $query->with('SELECT q.* FROM ' . Subquery::nullRow($query->sql))->records()[0],
            );

            foreach ($names as $name) {
                $types[$name] ??=
                    self::fitting(array_column($sample, $name))
                    ?? ($sample === [] ? null : self::fittingLater($queries, (string) $name));
            }
        }

        return new Schema(...array_map(
            static fn(int|string $name, ?Type $type): Definition => new Definition(
                (string) $name,
                $type ?? new StringType(),
                true,
            ),
            array_keys($types),
            $types,
        ));
    }

    public static function inPostgres(Query $query): PostgresColumns
    {
        return new PostgresColumns($query->sql, static fn(string $sql): array => $query->with($sql)->records()[0]);
    }

    /** @return array<array-key, ?Type> */
    private static function declared(Query $query): array
    {
        if (!$query->connection->native() instanceof PDO) {
            return [];
        }

        // This goes first, so that on DBAL bad SQL throws DBAL's exception.
        $empty = $query->with('SELECT * FROM ' . Subquery::of($query->sql) . ' LIMIT 0');
        $empty->records();

        return array_map(static fn(array $column): ?Type => self::named(strtoupper(
            $column[0],
        )), $query->connection->columns($empty));
    }

    private static function named(string $declared): ?Type
    {
        $digits = [];

        if (preg_match('/^(?:DECIMAL|NUMERIC) *\( *([1-9]\d*) *(?:, *(\d+) *)?\)$/D', $declared, $digits) === 1) {
            [$precision, $scale] = [min((int) $digits[1], DecimalType::MAX_PRECISION), (int) ($digits[2] ?? 0)];

            return $scale > $precision ? null : new DecimalType($precision, $scale);
        }

        return match (substr($declared, 0, strcspn($declared, ' ('))) {
            'INT', 'INTEGER', 'TINYINT', 'SMALLINT', 'MEDIUMINT', 'BIGINT' => new IntegerType(),
            'REAL', 'FLOAT', 'DOUBLE' => new FloatType(),
            'TEXT', 'CLOB', 'CHAR', 'CHARACTER', 'VARCHAR', 'NCHAR', 'NVARCHAR' => new StringType(),
            'BOOL', 'BOOLEAN' => new BooleanType(),
            'BLOB' => new BinaryType(),
            'DATE' => new DateType(),
            'DATETIME', 'TIMESTAMP' => DateTimeType::assumedUtc(),
            'TIME' => new TimeType(),
            'UUID' => new UuidType(),
            'JSON' => new JsonType(),
            default => null,
        };
    }

    /**
     * @param list<Query> $queries
     *
     * @return list<array<array-key, mixed>> the first rows of the first that has any
     */
    private static function sample(array $queries, string $where): array
    {
        foreach ($queries as $query) {
            $records = $query
                ->with('SELECT * FROM ' . Subquery::of($query->sql) . $where)
                ->limited(self::SAMPLED_ROWS)
                ->records();

            if ($records !== []) {
                return $records;
            }
        }

        return [];
    }

    /**
     * For a column that starts with nulls.
     *
     * @param non-empty-list<Query> $queries
     */
    private static function fittingLater(array $queries, string $name): ?Type
    {
        $column = (new Names($queries[0]->connection))->quote($name);

        return self::fitting(array_column(self::sample($queries, " WHERE q.{$column} IS NOT NULL"), $name));
    }

    /** @param array<array-key, mixed> $values */
    private static function fitting(array $values): ?Type
    {
        $kinds = array_diff(array_unique(array_map(get_debug_type(...), $values)), ['null']);
        sort($kinds);

        return match (implode(' ', $kinds)) {
            '' => null,
            'int' => new IntegerType(),
            'float', 'float int' => new FloatType(),
            'bool' => new BooleanType(),
            default => new StringType(),
        };
    }
}
