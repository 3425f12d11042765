<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Closure;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/**
 * Asks PostgreSQL for the columns of a query without running it. This takes only SQL, as PHP's drivers do not all
 * describe a result, and ext-pgsql hides the scale of a numeric.
 *
 * @internal
 */
final class PostgresColumns
{
    /** @param Closure(string): array<array-key, mixed> $firstRow runs SQL with the query's parameters */
    public static function of(string $query, Closure $firstRow): Schema
    {
        $from = Subquery::nullRow($query);
        $names = array_map(strval(...), array_keys($firstRow("SELECT q.* FROM {$from}")));

        // COALESCE turns a domain into its base type.
        $types = self::ask($names, 'pg_typeof(COALESCE(%s, NULL))::text', $from, $firstRow);
        $numerics = array_intersect_key($names, array_intersect($types, ['numeric', 'numeric[]']));

        // A number that is read into a field takes the field's scale, and keeps its own if the field has none.
        $tiny = '0.' . str_repeat('0', DecimalType::MAX_PRECISION + 1);
        $scales = [];

        foreach (['numeric' => $tiny, 'numeric[]' => "[{$tiny}]"] as $type => $json) {
            $columns = array_intersect_key($numerics, array_intersect($types, [$type]));
            $scales += self::ask(
                $columns,
                "json_populate_record(ROW(%s), '{\"f1\": {$json}}')::text",
                $from,
                $firstRow,
            );
        }

        return new Schema(...array_map(
            static fn(int $index, string $name): Definition => new Definition(
                $name,
                self::type($types[$index], $scales[$index] ?? ''),
                true,
            ),
            array_keys($names),
            $names,
        ));
    }

    /**
     * @param array<int, string> $names
     * @param Closure(string): array<array-key, mixed> $firstRow
     *
     * @return array<int, string> the expression's value for each column
     */
    private static function ask(array $names, string $expression, string $from, Closure $firstRow): array
    {
        $selected = [];

        foreach ($names as $index => $name) {
            $selected[] = sprintf("{$expression} AS c%d", 'q."' . str_replace('"', '""', $name) . '"', $index);
        }

        return (
            $names === []
                ? []
                : array_combine(
                    array_keys($names),
                    array_map(
                        static fn(mixed $answer): string => (string) $answer,
                        $firstRow('SELECT ' . implode(', ', $selected) . " FROM {$from}"),
                    ),
                )
        );
    }

    /** @param string $zero as the column would hold it, if it is a numeric */
    private static function type(string $name, string $zero): Type
    {
        if (str_ends_with($name, '[]')) {
            return new ListType(Types::optional(self::type(substr($name, 0, -2), $zero)));
        }

        $scale = max(0, substr_count($zero, '0') - 1);

        return match ($name) {
            'smallint', 'integer', 'bigint', 'oid' => new IntegerType(),
            'real', 'double precision' => new FloatType(),
            'boolean' => new BooleanType(),
            'bytea' => new BinaryType(),
            'date' => new DateType(),
            'timestamp with time zone', 'timestamp without time zone' => new DateTimeType(),
            'time without time zone', 'interval' => new TimeType(),
            'uuid' => new UuidType(),
            'json', 'jsonb' => new JsonType(),
            'numeric' => $scale > DecimalType::MAX_PRECISION
                ? new StringType()
                : new DecimalType(DecimalType::MAX_PRECISION, $scale),
            default => new StringType(),
        };
    }
}
