<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Read;

use Exception;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\Sql\MySqlSession;
use Flow\ETL\IO\Database\Sql\Names;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\IO\Database\Subquery;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/**
 * Types the columns of a query from the driver's metadata. PDO's has no sign and no character set, and MariaDB
 * reports JSON as text, so those are asked in SQL.
 *
 * @internal
 */
final class MySqlColumns
{
    private const REPEATED_COLUMN = 1060;

    private const UNSIGNED_DIGITS = 20;

    /** @return array<array-key, array{string, int}> the protocol's type and the scale of each column */
    public static function reported(Query $query): array
    {
        $empty = $query->with('SELECT * FROM ' . Subquery::of($query->sql) . ' LIMIT 0');

        try {
            // This goes first, so that on DBAL bad SQL throws DBAL's exception.
            $empty->records();
        } catch (Exception $failure) {
            throw $query->connection->errorCode($failure) === self::REPEATED_COLUMN
                ? DatabaseException::repeatedColumn()
                : $failure;
        }

        return MySqlSession::around($query->connection, static fn(): array => $query->connection->columns($empty));
    }

    /** @return array<array-key, Type> */
    public static function types(Query $query, Query ...$alike): array
    {
        $reported = self::reported($query);
        $names = new Names($query->connection);
        $columns = array_map(
            static fn(int|string $name): string => 'q.' . $names->quote((string) $name),
            array_keys($reported),
        );
        $questions = [];

        foreach (array_column($reported, 0) as $index => $type) {
            $question = match ($type) {
                // Only a decimal holds both an unsigned BIGINT and -1, and drivers give decimals as text.
                'LONGLONG' => 'COALESCE(%s, -1)',
                // JSON is nested as it is, and other text as a string.
                'BLOB',
                'TINY_BLOB',
                'MEDIUM_BLOB',
                'LONG_BLOB',
                'JSON',
                '',
                    => "IF(JSON_LENGTH(JSON_ARRAY(COALESCE(%1\$s, JSON_ARRAY())), '\$[0]') = 0, 'json', CHARSET(%1\$s))",
                'STRING', 'VAR_STRING' => 'CHARSET(%s)',
                default => 'NULL',
            };
            $questions[] = sprintf("{$question} AS c%2\$d", $columns[$index], $index);
        }

        $answers = array_values(
            $query
                ->with('SELECT ' . implode(', ', $questions) . ' FROM ' . Subquery::nullRow($query->sql))
                ->records()[0],
        );
        $unsigned = array_filter(
            $columns,
            static fn(int $index): bool => $answers[$index] === '-1',
            ARRAY_FILTER_USE_KEY,
        );
        $large = self::beyondIntegers($unsigned, [$query, ...array_values($alike)]);
        $types = [];

        foreach (array_keys($reported) as $index => $name) {
            [$type, $scale] = $reported[$name];
            $types[$name] = match ($type) {
                'TINY', 'SHORT', 'INT24', 'LONG', 'LONGLONG', 'YEAR', 'BIT' => isset($large[$index])
                    ? new DecimalType(self::UNSIGNED_DIGITS, 0)
                    : new IntegerType(),
                'FLOAT', 'DOUBLE' => new FloatType(),
                'DECIMAL', 'NEWDECIMAL' => new DecimalType(DecimalType::MAX_PRECISION, min(
                    $scale,
                    DecimalType::MAX_PRECISION,
                )),
                'DATE' => new DateType(),
                'DATETIME' => DateTimeType::assumedUtc(),
                'TIMESTAMP' => new DateTimeType(),
                'TIME' => new TimeType(),
                'GEOMETRY' => new BinaryType(),
                default => match ($answers[$index]) {
                    'json' => new JsonType(),
                    'binary' => new BinaryType(),
                    default => new StringType(),
                },
            };
        }

        return $types;
    }

    /**
     * BIGINT UNSIGNED is the usual type of an id, so it stays an integer unless a value needs more.
     *
     * @param array<int, string> $columns
     * @param list<Query> $queries
     *
     * @return array<int, string> those that do
     */
    private static function beyondIntegers(array $columns, array $queries): array
    {
        $large = [];

        foreach ($columns === [] ? [] : $queries as $query) {
            $tests = array_map(static fn(string $column): string => "{$column} > " . PHP_INT_MAX, $columns);
            $selected = array_map(
                static fn(int $index): string => "MAX({$tests[$index]}) AS c{$index}",
                array_keys($tests),
            );
            $found = $query
                ->with(sprintf(
                    'SELECT %s FROM %s WHERE %s',
                    implode(', ', $selected),
                    Subquery::of($query->sql),
                    implode(' OR ', $tests),
                ))
                ->records()[0];
            $large += array_filter(
                $columns,
                static fn(int $index): bool => (int) $found["c{$index}"] === 1,
                ARRAY_FILTER_USE_KEY,
            );
        }

        return $large;
    }
}
