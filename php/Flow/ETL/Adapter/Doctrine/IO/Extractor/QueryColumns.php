<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Flow\ETL\IO\Database\PostgresColumns;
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
use PDOStatement;

/**
 * Types the columns of a query. PostgreSQL knows them all, and PDO knows what SQLite's tables declare.
 * Any other column is typed by its first values.
 *
 * @internal
 */
final class QueryColumns
{
    private const SAMPLED_ROWS = 1000;

    /** @param Query ...$alike are sampled if those before them give no rows */
    public static function of(Query $query, Query ...$alike): Schema
    {
        $engine = Engine::of($query->connection);

        if ($engine === Engine::PostgreSql) {
            return PostgresColumns::of($query->sql, static fn(string $sql): array => $query->with($sql)->records()[0]);
        }

        $types = $engine === Engine::Sqlite ? self::declared($query) : [];

        if ($types === [] || in_array(null, $types, true)) {
            $sample = self::sample($query, ...$alike);

            foreach (array_keys($sample[0]) as $name) {
                $types[$name] ??= self::fitting(array_column($sample, $name));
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

    /** @return array<array-key, ?Type> */
    private static function declared(Query $query): array
    {
        $pdo = $query->connection->getNativeConnection();

        if (!$pdo instanceof PDO) {
            return [];
        }

        // DBAL goes first, so that bad SQL throws its exception. No row is read, so PDO needs no parameters.
        $empty = $query->with('SELECT * FROM ' . Subquery::of($query->sql) . ' LIMIT 0');
        $empty->records();

        /** @var PDOStatement $statement */
        $statement = $pdo->query($empty->sql);
        $types = [];

        for ($index = 0; $index < $statement->columnCount(); $index++) {
            /** @var array{name: string, 'sqlite:decl_type'?: string} $column */
            $column = $statement->getColumnMeta($index);
            $types[$column['name']] = self::named(strtoupper($column['sqlite:decl_type'] ?? ''));
        }

        return $types;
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
            'DATETIME', 'TIMESTAMP' => new DateTimeType(),
            'TIME' => new TimeType(),
            'UUID' => new UuidType(),
            'JSON' => new JsonType(),
            default => null,
        };
    }

    /** @return non-empty-list<array<array-key, mixed>> the first rows or, if there are none, a row of nulls */
    private static function sample(Query $first, Query ...$others): array
    {
        foreach ([$first, ...$others] as $query) {
            $records = $query
                ->with('SELECT * FROM ' . Subquery::of($query->sql))
                ->limited(self::SAMPLED_ROWS)
                ->records();

            if ($records !== []) {
                return $records;
            }
        }

        return [$first->with('SELECT q.* FROM ' . Subquery::nullRow($first->sql))->records()[0]];
    }

    /** @param array<array-key, mixed> $values */
    private static function fitting(array $values): Type
    {
        $kinds = array_diff(array_unique(array_map(get_debug_type(...), $values)), ['null']);
        sort($kinds);

        return match (implode(' ', $kinds)) {
            'int' => new IntegerType(),
            'float', 'float int' => new FloatType(),
            'bool' => new BooleanType(),
            default => new StringType(),
        };
    }
}
